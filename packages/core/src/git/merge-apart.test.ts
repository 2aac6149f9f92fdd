import { randomBytes } from "node:crypto";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { project } from "../../../../test/support/project.ts";
import { commitAll, git } from "../../../../test/support/workspace.ts";
import { readBlobs, writeBlob } from "./blobs.ts";
import { mergeApart } from "./merge-apart.ts";
import { lineOf } from "./run-git.ts";
import { openStore } from "./store.ts";
import { type Edit, editTree, keepBothSides, treeOf } from "./trees.ts";

/** Names that sort around a folder's slash, a file in a folder's place, and a byte that is not UTF-8. */
const PATHS = ["a", "a.b", "a0", "a/x", "a/y", "d/e/f", "d/e/g", "d/e.f", "d/é ü", "d/\udcff"];

async function scratchStore(files = {}) {
  const p = project(files);
  if (Object.keys(files).length) commitAll(p.dir);
  return { p, store: await openStore(p.dir, project({}).dir, process.env) };
}

test("a merge of changes that don't meet is git's own", async () => {
  const { store } = await scratchStore();
  const ids = await Promise.all(["one", "two", "three"].map((text) => writeBlob(store, Buffer.from(text))));
  const entry = fc.record({ mode: fc.constantFrom("100644", "100755"), id: fc.constantFrom(...ids) });
  const edits = (maxLength: number) =>
    fc.array(fc.tuple(fc.constantFrom(...PATHS), fc.option(entry, { nil: undefined, freq: 3 })), {
      minLength: 1,
      maxLength,
    });
  const file = (at: number) => ({ mode: "100644", id: ids[at] });
  // biome-ignore format: a case a line
  const examples = [
    // Each side deletes one of a folder's two files.
    [[["d/e/f", file(0)], ["d/e/g", file(1)]], [["d/e/f", undefined]], [["d/e/g", undefined]]],
    // Each side gives a file another name.
    [[["a", file(0)]], [["a", undefined], ["a0", file(0)]], [["a", undefined], ["a.b", file(0)]]],
    // Each side puts a folder in a file's place, having renamed the file.
    [[["a", file(0)]], [["a", undefined], ["a/x", file(0)]], [["a", undefined], ["a/y", file(0)]]],
    [[["a/x", file(0)]], [["a.b", file(1)]], [["a0", file(2)], ["d/\udcff", file(1)]]],
  ];
  const commit = async (...args: string[]) => lineOf(await store.git(["commit-tree", "-m", "x", ...args]));
  let merged = 0;

  await fc.assert(
    fc.asyncProperty(edits(8), edits(2), edits(2), async (first: Edit[], ...sides: Edit[][]) => {
      const base = await treeOf(store, first);
      const [ours, theirs] = await Promise.all(sides.map((side) => editTree(store, base, side)));
      const tree = await mergeApart(store.objects, base, ours, theirs);
      if (!tree) return;
      merged++;
      const parent = await commit(base);
      const heads = await Promise.all([ours, theirs].map((side) => commit("-p", parent, side)));
      expect(tree).toBe(lineOf(await store.git(["merge-tree", "--write-tree", ...heads])));
    }),
    { seed: 1, numRuns: 25, examples },
  );
  expect(merged).toBeGreaterThan(10);
});

test("both sides of a change outlive the repository, and only a large file needs a pack", async () => {
  const contents = { small: "small\n", middling: "m".repeat(300_000), large: randomBytes(1_100_000).toString("hex") };
  const { p, store } = await scratchStore(contents);
  const idOf = (name: string) => git(p.dir, `rev-parse HEAD:${name}`).trim();
  const [base, ids] = [idOf(""), Object.keys(contents).map(idOf)];
  const remove = async (...paths: string[]) =>
    keepBothSides(
      store,
      base,
      await editTree(
        store,
        base,
        paths.map((path): Edit => [path, undefined]),
      ),
    );
  const packs = () =>
    readdirSync(join(store.folder, "objects"), { recursive: true }).filter((name) => name.endsWith(".pack"));

  await remove("small", "middling");
  expect(packs()).toEqual([]);
  await remove("large");
  expect(packs()).toHaveLength(1);
  rmSync(p.path(".git"), { recursive: true });
  const kept = await readBlobs(store, ids);
  expect(ids.map((id) => String(kept.get(id)))).toEqual(Object.values(contents));
  expect((await store.objects.read(base))?.type).toBe("tree");
});
