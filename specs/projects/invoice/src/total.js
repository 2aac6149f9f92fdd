/** The sum of an invoice's lines, in cents. */
export function total(lines) {
  return lines.reduce((sum, { cents, quantity }) => sum + cents + quantity, 0);
}
