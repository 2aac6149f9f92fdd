import { type Document, Lexer, Parser, parseDocument, YAMLParseError } from "yaml";

/** Always YAML 1.2. Aliases, merges and repeated keys are left to `readYaml`: the library takes quadratic time on them. */
const OPTIONS = { schema: "core", merge: false, uniqueKeys: false, prettyErrors: false };

/** The library recurses, and V8 may crash if it has to compile a pattern when the stack is nearly full. */
const MOST_LEVELS = 400;

/** A document with the exact place of each node and each error. Text that may nest deeply needs `checkNesting` first. */
export const parseYaml = (text: string): Document.Parsed => parseDocument(text, OPTIONS);

/** Returns an error if the text is nested too deeply to parse. */
export function checkNesting(text: string): YAMLParseError | undefined {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > MOST_LEVELS)
      return new YAMLParseError([parser.offset - 1, parser.offset], "RESOURCE_EXHAUSTION", "too deep");
  }
  return undefined;
}
