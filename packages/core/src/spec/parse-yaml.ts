// The library holds a whole file's tokens before it makes a node of any, and they take 70 times the file's size.
// So the entries of a long list are made into nodes a piece at a time, as the parser finishes them.
import {
  Composer,
  type CST,
  type Document,
  isCollection,
  isPair,
  isScalar,
  isSeq,
  Lexer,
  Parser,
  parseDocument,
  YAMLParseError,
  type YAMLSeq,
} from "yaml";

/** Always YAML 1.2. Aliases, merges and repeated keys are left to `readYaml`: the library takes quadratic time on them. */
const OPTIONS = { schema: "core", merge: false, uniqueKeys: false, prettyErrors: false };

/** The library recurses, and V8 may crash if it has to compile a pattern when the stack is nearly full. */
const MOST_LEVELS = 400;

const PIECE_ENTRIES = 64;
/** The parser may still add to a list's last entries. */
const OPEN_ENTRIES = 2;

type List = CST.BlockSequence | CST.FlowCollection;

/** The nodes that have been made of each list's first entries, by the list's offset. */
type EarlyEntries = Map<number, unknown[]>;

/**
 * A file with a mistake or a directive is parsed whole, since either may bear on more than one piece.
 * Throws a `YAMLParseError` only if it is nested too deeply to parse.
 */
export const parseYaml = (text: string): Document.Parsed => parseInPieces(text) ?? parseDocument(text, OPTIONS);

function parseInPieces(text: string): Document.Parsed | undefined {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  const early: EarlyEntries = new Map();
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) tokens.push(token);
    if (parser.stack.length > MOST_LEVELS)
      throw new YAMLParseError([parser.offset - 1, parser.offset], "RESOURCE_EXHAUSTION", "too deep");
    const list = parser.stack.at(-1);
    if (!hasPiece(list)) continue;
    const piece = compose(takePiece(list));
    if (!piece) return undefined;
    const entries = early.get(list.offset) ?? [];
    for (const node of (piece.contents as YAMLSeq).items) entries.push(complete(node, early));
    early.set(list.offset, entries);
  }
  const document = compose([...tokens, ...parser.end()]);
  if (early.size) complete(document?.contents, early);
  return document;
}

function hasPiece(token: CST.Token | undefined): token is List {
  const isList = token?.type === "block-seq" || (token?.type === "flow-collection" && token.start.source === "[");
  if (!isList || token.items.length < PIECE_ENTRIES + OPEN_ENTRIES) return false;
  return token.type === "block-seq" || token.items.at(-OPEN_ENTRIES)?.start[0]?.type === "comma";
}

/** Removes a list's finished entries, and returns them as the tokens of a document. */
function takePiece(list: List): CST.Token[] {
  const { offset, indent } = list;
  const piece = { ...list, items: list.items.splice(0, list.items.length - OPEN_ENTRIES) } as List;
  if (piece.type === "flow-collection") {
    piece.end = [{ type: "flow-seq-end", source: "]", offset, indent }];
    // The comma that led to the next entry would now be the first thing in the brackets.
    list.items[0]?.start.shift();
  }
  const parser = new Parser();
  parser.stack.push({ type: "document", offset, start: [] }, piece);
  return [...parser.end()];
}

function compose(tokens: CST.Token[]): Document.Parsed | undefined {
  if (tokens.some(({ type }) => type === "directive")) return undefined;
  const [document, second] = new Composer(OPTIONS).compose(tokens);
  return second || document?.errors.length ? undefined : document;
}

/** Gives each list in a node its early entries back, and returns the node. */
function complete(node: unknown, early: EarlyEntries): unknown {
  // Quoted text is built a character at a time. V8 keeps it as a chain of those, 32 bytes each, until it is read.
  if (isScalar(node)) node.source?.charCodeAt(0);
  else if (isPair(node)) for (const part of [node.key, node.value]) complete(part, early);
  else if (isCollection(node)) for (const entry of node.items) complete(entry, early);
  if (isSeq(node)) node.items = early.get(node.range?.[0] ?? -1)?.concat(node.items) ?? node.items;
  return node;
}
