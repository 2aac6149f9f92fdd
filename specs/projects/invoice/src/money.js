/** Formats a whole number of cents as dollars. */
export function formatCents(cents) {
  return `$${Math.floor(cents / 100)}.${cents % 100}`;
}
