import type { Writable } from "node:stream";
import { lineOf } from "./run-git.ts";
import type { Store } from "./store.ts";

/** In a repository, git takes a patch's paths from the top, wherever it is run. So the tree is put under the workspace's path. */
export async function fromTheTop({ git, repository }: Store, tree: string): Promise<string> {
  let wrapped = tree;
  for (const name of (repository?.prefix.split("/") ?? []).filter(Boolean).reverse()) {
    wrapped = lineOf(await git(["mktree", "-z", "--missing"], { input: `040000 tree ${wrapped}\t${name}\0` }));
  }
  return wrapped;
}

/** Writes the exact patch between two trees, which `git apply` takes. It is streamed, since it can be of any size. */
export async function writePatch(store: Store, from: string, to: string, output: Writable): Promise<void> {
  const trees = await Promise.all([from, to].map((tree) => fromTheTop(store, tree)));
  await store.git(["diff-tree", "-r", "-p", "-M", "--binary", ...trees], { output });
}
