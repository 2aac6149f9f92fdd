import type { LineMatch, SearchOptions } from "@wavework/sdk";
import { matchInTime } from "@wavework/sdk";
import { explained, MEGABYTE, readBytes } from "./disk.ts";
import { filesInFolder, type Listed, matchingFiles } from "./glob.ts";
import { checkReadable, locate } from "./locate.ts";
import { paced } from "./pace.ts";
import { statOf } from "./real-path.ts";

const BATCH_FILES = 500;
const BATCH_CHARS = MEGABYTE;
const MAX_SEARCH_MS = 60_000;

export async function search(listed: Listed, pattern: RegExp, options: SearchOptions = {}): Promise<LineMatch[]> {
  const { path = ".", limit = 1000, signal } = options;
  const inLine = new RegExp(pattern, pattern.flags.replace(/[gy]/g, ""));
  const mayHold = prefilter(inLine);
  const deadline = Date.now() + MAX_SEARCH_MS;
  const found: LineMatch[] = [];
  let batch: { path: string; text: string }[] = [];
  let chars = 0;

  function matchBatch() {
    signal?.throwIfAborted();
    if (Date.now() > deadline) throw new Error("the search takes too long: narrow the path, or simplify the pattern");
    matchInTime(() => {
      for (const { path, text } of batch.filter(({ text }) => mayHold(text))) {
        for (const match of matchesIn(text, inLine, options)) if (found.push({ path, ...match }) >= limit) return;
      }
    });
    batch = [];
    chars = 0;
  }

  await paced(await filesAt(listed, path), ([file, onDisk]) => {
    const text = found.length < limit && textOrNothing(onDisk);
    if (!text) return;
    chars += text.length;
    if (batch.push({ path: file, text }) >= BATCH_FILES || chars >= BATCH_CHARS) matchBatch();
  });
  if (batch.length > 0) matchBatch();
  return found;
}

function* matchesIn(content: string, pattern: RegExp, options: SearchOptions): Generator<Omit<LineMatch, "path">> {
  const { limitPerFile = Infinity, before, after } = options;
  const lines = content.replace(/\r?\n$/, "").split(/\r?\n/);
  let count = 0;
  for (const [index, text] of lines.entries()) {
    const found = pattern.exec(text);
    if (!found) continue;
    const match: Omit<LineMatch, "path"> = { line: index + 1, column: found.index + 1, text };
    if (before) match.before = lines.slice(Math.max(0, index - before), index);
    if (after) match.after = lines.slice(index + 1, index + 1 + after);
    yield match;
    if (++count >= limitPerFile) return;
  }
}

/** One test of a whole file rules most files out. That is sound only for a pattern that cannot match past a line's end. */
function prefilter({ source, flags }: RegExp): (text: string) => boolean {
  if (flags.includes("s") || /\(\?<?!|\[\^|\\[sWD][*+{]/.test(source)) return () => true;
  const anywhere = new RegExp(source, `${flags.replace("m", "")}m`);
  return (text) => anywhere.test(text);
}

async function filesAt(listed: Listed, path: string): Promise<[string, string][]> {
  const location = explained(path, () => locate(listed.root, path, listed.hidden));
  const stat = statOf(location.real);
  if (!stat && /[*?{[]/.test(path)) return matchingFiles(listed, path);
  checkReadable(location);
  if (!stat?.isFile()) {
    const files = await filesInFolder(listed, location.path);
    if (files.length || stat?.isDirectory()) return files;
  }
  // A file that was asked for by name is never skipped in silence.
  if (explained(path, () => readBytes(location.real, path)).includes(0)) throw new Error(`${path} is a binary file`);
  return [[location.path, location.real]];
}

/** Returns nothing for a file that is binary, too large or gone, or a link: its target is searched under its own name. */
function textOrNothing(path: string): string | undefined {
  try {
    const bytes = readBytes(path, path);
    return bytes.includes(0) ? undefined : bytes.toString().replace(/^\ufeff/, "");
  } catch {
    return undefined;
  }
}
