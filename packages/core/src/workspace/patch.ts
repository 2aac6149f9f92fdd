import { deflateSync } from "node:zlib";
import type { FileChange } from "@wavework/sdk";
import { structuredPatch } from "diff";
import { isText } from "../files/disk.ts";
import type { FileState } from "../files/file-state.ts";
import { bytesOfPath } from "../files/listing.ts";

type Side = FileState & { bytes?: Buffer };

const NO_DIGEST = "0".repeat(40);
const EMPTY = Buffer.alloc(0);
/** The search for the smallest diff is quadratic in its size. Past this, the changed stretch is shown whole. */
const MAX_EDITS = 1500;
const CONTEXT = 3;

/**
 * One file's change in git's patch format. In a repository, git takes a patch's paths from the top,
 * wherever it is run, so they start with `prefix`.
 */
export function describeChange(path: string, prefix: string, before?: Side, after?: Side): FileChange {
  const status = !before ? "added" : !after ? "deleted" : "modified";
  const name = prefix + path;
  const missing = [before, after].find((side) => side && !side.bytes);
  if (missing) {
    const reason = missing.withheld ?? "the repository no longer has its first content";
    const patch = `# ${quoted(name)} was ${status}. The change is not in this patch: ${reason}.\n`;
    return { path, status, patch, binary: false };
  }
  const binary = [before, after].some((side) => side?.bytes && !isText(side.bytes));
  const retyped = before && after && (before.mode === "120000") !== (after.mode === "120000");
  const patch = retyped
    ? section(name, binary, before, undefined) + section(name, binary, undefined, after)
    : section(name, binary, before, after);
  return { path, status, patch, binary };
}

function section(name: string, binary: boolean, before?: Side, after?: Side): string {
  const [a, b] = [quoted(`a/${name}`), quoted(`b/${name}`)];
  let head = `diff --git ${a} ${b}\n`;
  if (!before) head += `new file mode ${after?.mode}\n`;
  else if (!after) head += `deleted file mode ${before.mode}\n`;
  else if (before.mode !== after.mode) head += `old mode ${before.mode}\nnew mode ${after.mode}\n`;
  if (before?.digest === after?.digest) return head;

  const digests = [before, after].map((side) => (side?.digest ?? NO_DIGEST).slice(0, binary ? 40 : 7));
  head += `index ${digests.join("..")}${before?.mode === after?.mode ? ` ${before?.mode}` : ""}\n`;
  const [old, now] = [before?.bytes ?? EMPTY, after?.bytes ?? EMPTY];
  if (binary) return `${head}GIT binary patch\n${literal(now)}${literal(old)}`;
  if (old.length + now.length === 0) return head;
  const end = name.includes(" ") ? "\t" : "";
  const names = `--- ${before ? a + end : "/dev/null"}\n+++ ${after ? b + end : "/dev/null"}\n`;
  return head + names + hunks(old.toString(), now.toString());
}

function hunks(old: string, now: string): string {
  const options = { context: CONTEXT, maxEditLength: MAX_EDITS };
  const minimal = old && now ? structuredPatch("", "", old, now, "", "", options)?.hunks : undefined;
  const range = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`;
  return (minimal ?? [oneHunk(old, now)])
    .map(
      (it) => `@@ -${range(it.oldStart, it.oldLines)} +${range(it.newStart, it.newLines)} @@\n${it.lines.join("\n")}\n`,
    )
    .join("");
}

/** Replaces everything between the first and the last line that differ. */
function oneHunk(old: string, now: string) {
  const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const [a, b] = [linesOf(old), linesOf(now)];
  const most = Math.min(a.length, b.length);
  let head = 0;
  let tail = 0;
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const marked = (sign: string, lines: string[]) =>
    lines.map((line) => sign + (line.endsWith("\n") ? line.slice(0, -1) : `${line}\n\\ No newline at end of file`));
  const lead = marked(" ", a.slice(Math.max(0, head - CONTEXT), head));
  const trail = marked(" ", a.slice(a.length - tail, a.length - tail + CONTEXT));
  const removed = marked("-", a.slice(head, a.length - tail));
  const added = marked("+", b.slice(head, b.length - tail));
  const start = head - lead.length + 1;
  const kept = lead.length + trail.length;
  const lines = lead.concat(removed, added, trail);
  return { oldStart: start, newStart: start, oldLines: kept + removed.length, newLines: kept + added.length, lines };
}

/** A name as git writes it: in quotes, with octal escapes, if it holds anything but printable text. */
function quoted(name: string): string {
  const escaped = name.replace(/[\p{C}"\\]/gu, (character) =>
    [...bytesOfPath(character)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join(""),
  );
  return escaped === name ? name : `"${escaped}"`;
}

const BASE85 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
const LINE_BYTES = 52;

/** A whole file in git's binary form: deflated, in base 85, each line led by a letter for its length. */
function literal(bytes: Buffer): string {
  const packed = deflateSync(bytes);
  const padded = Buffer.concat([packed, Buffer.alloc(3)]);
  const lines: string[] = [];
  for (let start = 0; start < packed.length; start += LINE_BYTES) {
    const length = Math.min(LINE_BYTES, packed.length - start);
    const codes = [BASE85.charCodeAt(9 + length)];
    for (let at = start; at < start + length; at += 4) {
      const word = padded.readUInt32BE(at);
      for (let unit = 85 ** 4; unit >= 1; unit /= 85) codes.push(BASE85.charCodeAt(Math.floor(word / unit) % 85));
    }
    lines.push(String.fromCharCode(...codes));
  }
  return `literal ${bytes.length}\n${lines.join("\n")}\n\n`;
}
