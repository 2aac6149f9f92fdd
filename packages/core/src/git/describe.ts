// Changes as a reader wants them: renames as renames, any text quoted, and what nobody would read only named.
import { isUtf8 } from "node:buffer";
import type { FileChange } from "@wavework/sdk";
import { Failure } from "../control/control.ts";
import { MEGABYTE } from "../files/disk.ts";
import { firstFew } from "../text/quote.ts";
import { blobSizes, readBlobs, writeBlob } from "./blobs.ts";
import { fromTheTop } from "./patch.ts";
import { asFields, fieldsOf, GitFailure } from "./run-git.ts";
import type { Store } from "./store.ts";
import {
  afters,
  befores,
  type Change,
  changesBetween,
  type Edit,
  type Entry,
  idsOf,
  parseChanges,
  treeOf,
  withIndex,
} from "./trees.ts";
import { whyNeverQuoted } from "./unquoted.ts";

const MOST_QUOTED_BYTES = { file: 8 * MEGABYTE, all: 200 * MEGABYTE };
const MOST_IGNORED_NAMES = 20;
const FILES_READ_AT_ONCE = 32;

type Pair = Change & { oldPath?: string };

/** `ignored` are the ignored files that the user's own commands changed. They are named, a top-level folder at a time. */
export async function describeChanges(
  store: Store,
  from: string,
  to: string,
  ignored = new Set<string>(),
): Promise<FileChange[]> {
  const all = await changesBetween(store, from, to);
  const pairs = await withRenames(
    store,
    all.filter(({ path }) => !ignored.has(path)),
  );
  const sizes = await blobSizes(store, pairs.flatMap(idsOf));
  const sizeOf = (entry?: Entry) => (entry ? (sizes.get(entry.id) ?? 0) : 0);
  const generated = await markedGenerated(store, from, pairs);

  function whyNotQuoted({ path, before, after }: Pair): string | undefined {
    if (before?.id === after?.id) return undefined;
    const byName = whyNeverQuoted(path);
    if (byName) return byName;
    if (generated.has(path)) return "it is marked as generated";
    return Math.max(sizeOf(before), sizeOf(after)) > MOST_QUOTED_BYTES.file ? "it is too large" : undefined;
  }

  const candidates = pairs.filter((pair) => !whyNotQuoted(pair));
  const binary = await binaryByGit(store, candidates);
  const quoted = [
    ...candidates.filter(({ path }) => !binary.has(path)),
    ...(await readableAmong(
      store,
      candidates.filter(({ path }) => binary.has(path)),
    )),
  ];
  const bytes = quoted.reduce(
    (sum, { before, after }) => sum + (before?.id === after?.id ? 0 : sizeOf(before) + sizeOf(after)),
    0,
  );
  if (bytes > MOST_QUOTED_BYTES.all) {
    const limit = `${MOST_QUOTED_BYTES.all / MEGABYTE} MB`;
    throw new Failure(`the changed text files come to more than ${limit}, which is too much to review`, {
      final: true,
    });
  }
  const patches = await patchesOf(store, quoted);

  const described = pairs.map((pair): FileChange => {
    const { path, oldPath, before, after } = pair;
    const change = { path, status: statusOf(pair), ...(oldPath && { oldPath }) };
    const patch = patches.get(path);
    if (patch) return { ...change, patch, binary: false };
    const size = [before, after].flatMap((entry) => (entry ? [`${sizeOf(entry)} bytes`] : [])).join(", and now ");
    const why = whyNotQuoted(pair);
    const what = oldPath ? `renamed from ${oldPath} and changed` : change.status;
    return {
      ...change,
      patch: note(store, path, `was ${what} (${size}). It is not quoted: ${why ?? "it is binary"}.`),
      binary: !why,
    };
  });
  return [
    ...described,
    ...nameIgnored(
      store,
      all.filter(({ path }) => ignored.has(path)),
    ),
  ];
}

function statusOf({ before, after, oldPath }: Pair): FileChange["status"] {
  if (oldPath) return "renamed";
  if (!before) return "added";
  return after ? "modified" : "deleted";
}

/** A file's part of a patch that only says something about the file. A name cannot start a line of its own. */
function note({ repository }: Store, path: string, text: string): string {
  const name = (repository?.prefix ?? "") + path;
  return [`diff --git a/${name} b/${name}`, `# ${name} ${text}`]
    .map((line) => `${line.replace(/[\r\n]/g, "?")}\n`)
    .join("");
}

/** The two trees that hold these changes and nothing else. */
function sidesOf(store: Store, pairs: Pair[]): Promise<string[]> {
  const oldSide = pairs.map(({ path, oldPath, before }): Edit => [oldPath ?? path, before]);
  return Promise.all(
    [oldSide, afters(pairs)].map((edits) =>
      treeOf(
        store,
        edits.filter(([, entry]) => entry),
      ),
    ),
  );
}

async function withRenames(store: Store, changes: Change[]): Promise<Pair[]> {
  const mayHaveRenames = [befores, afters].every((side) => side(changes).some(([, entry]) => !entry));
  if (!mayHaveRenames) return changes;
  return parseChanges(await store.git(["diff-tree", "-r", "-z", "--raw", "-M", ...(await sidesOf(store, changes))]));
}

/** Only the attributes from before the changes count, so that a writer cannot hide its work by marking it. */
async function markedGenerated(store: Store, base: string, pairs: Pair[]): Promise<Set<string>> {
  if (!pairs.length) return new Set();
  const input = asFields(pairs.map(({ path }) => path));
  const check = (index: string) =>
    store.git(["check-attr", "--cached", "-z", "--stdin", "linguist-generated", "diff"], { index, input });
  const output = await withIndex(store, base, check).catch((error) => {
    // The base of an old run may be gone.
    if (error instanceof GitFailure) return Buffer.alloc(0);
    throw error;
  });
  const fields = fieldsOf(output);
  const isMark = (at: number) =>
    /^(linguist-generated (set|true)|diff unset)$/.test(`${fields[at + 1]} ${fields[at + 2]}`);
  return new Set(fields.filter((_, at) => at % 3 === 0 && isMark(at)));
}

async function binaryByGit(store: Store, pairs: Pair[]): Promise<Set<string>> {
  const edited = pairs
    .filter(({ before, after }) => before?.id !== after?.id)
    .map((pair) => ({ ...pair, oldPath: undefined }));
  if (!edited.length) return new Set();
  const counts = fieldsOf(await store.git(["diff-tree", "-r", "-z", "--numstat", ...(await sidesOf(store, edited))]));
  return new Set(counts.flatMap((line) => (line.startsWith("-\t-\t") ? [line.slice(4)] : [])));
}

/** Git calls any file with a NUL binary. That would hide UTF-16 text, and source code with a NUL slipped in. */
async function readableAmong(store: Store, pairs: Pair[]): Promise<Pair[]> {
  const readable: Pair[] = [];
  for (let start = 0; start < pairs.length; start += FILES_READ_AT_ONCE) {
    const some = pairs.slice(start, start + FILES_READ_AT_ONCE);
    const blobs = await readBlobs(store, some.flatMap(idsOf));
    for (const pair of some) readable.push(...(await readableForm(store, pair, blobs)));
  }
  return readable;
}

async function readableForm(store: Store, pair: Pair, blobs: Map<string, Buffer>): Promise<Pair[]> {
  const texts = new Map(idsOf(pair).map((id) => [id, textIn(blobs.get(id) ?? Buffer.alloc(0))]));
  if ([...texts.values()].includes(undefined)) return [];
  const converted = async (entry?: Entry) =>
    entry && { ...entry, id: await writeBlob(store, Buffer.from(texts.get(entry.id) ?? "")) };
  const [before, after] = [await converted(pair.before), await converted(pair.after)];
  return before?.id === after?.id ? [] : [{ ...pair, before, after }];
}

function textIn(content: Buffer): string | undefined {
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[content.toString("hex", 0, 2)];
  if (encoding) return new TextDecoder(encoding).decode(content);
  const text = isUtf8(content) ? content.toString() : undefined;
  return text && text.split("\0").length > 1 + text.length / 10 ? undefined : text?.replaceAll("\0", "␀");
}

/** Each file's part of the patch, by its new path. */
async function patchesOf(store: Store, pairs: Pair[]): Promise<Map<string, string>> {
  const patches = new Map<string, string>();
  if (!pairs.length) return patches;
  const sides = await sidesOf(store, pairs);
  const atTop = await Promise.all(sides.map((tree) => fromTheTop(store, tree)));
  const [listed, output] = await Promise.all([
    store.git(["diff-tree", "-r", "-z", "--raw", "-M", ...sides]),
    store.git(["diff-tree", "-r", "-p", "-M", "--text", ...atTop]),
  ]);
  const parts = output
    .toString("latin1")
    .split(/(?<=\n)(?=diff --git )/)
    .reverse();
  for (const { path, oldPath, before, after } of parseChanges(listed)) {
    // A file that has become a link, or the reverse, has two parts.
    const isRetyped = before && after && before.mode.slice(0, 2) !== after.mode.slice(0, 2);
    const part = `${parts.pop()}${isRetyped ? parts.pop() : ""}`;
    const bytes = Buffer.from(part, "latin1");
    patches.set(path, isUtf8(bytes) ? bytes.toString() : part);
    if (oldPath && pairs.some((pair) => pair.path === oldPath))
      patches.set(oldPath, note(store, oldPath, `became ${path}.`));
  }
  return patches;
}

function nameIgnored(store: Store, changes: Change[]): FileChange[] {
  const byTop = new Map<string, Change[]>();
  for (const change of changes) {
    const top = change.path.replace(/\/.*/s, "/");
    const group = byTop.get(top) ?? [];
    byTop.set(top, group);
    group.push(change);
  }
  return [...byTop].map(([top, group]) => {
    const names = firstFew(
      group.map((change) => `${change.path} (${statusOf(change)})`),
      MOST_IGNORED_NAMES,
    );
    const [only] = group.length === 1 ? group : [];
    const patch = note(
      store,
      only?.path ?? top,
      `has ignored files that the spec's own commands changed. They are not quoted: ${names}`,
    );
    return { path: only?.path ?? top, status: only ? statusOf(only) : "modified", patch, binary: false };
  });
}
