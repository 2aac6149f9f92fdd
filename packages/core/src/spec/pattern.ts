/** A schema's `pattern`. Many in use have escapes, such as `\_`, that Unicode mode rejects. Throws if it is no regex. */
export function schemaPattern(source: string): RegExp {
  try {
    return new RegExp(source, "u");
  } catch {
    return new RegExp(source);
  }
}
