const LEADING_FLAGS = /^\(\?([ims]+)\)/;

/** What Python and Rust write otherwise, as in Pydantic's schemas. JavaScript would read `\A` as the letter A. */
const RESPELLINGS: Record<string, string> = {
  "\\A": "(?<![\\s\\S])",
  "\\Z": "(?![\\s\\S])",
  "\\z": "(?![\\s\\S])",
  "(?P<": "(?<",
};

/** A schema's `pattern`. Many in use have escapes, such as `\_`, that Unicode mode rejects. Throws if it is no regex. */
export function schemaPattern(written: string): RegExp {
  const flags = LEADING_FLAGS.exec(written)?.[1] ?? "";
  const source = written.replace(LEADING_FLAGS, "").replace(/\\.|\(\?P</g, (part) => RESPELLINGS[part] ?? part);
  try {
    return new RegExp(source, `${flags}u`);
  } catch {
    return new RegExp(source, flags);
  }
}
