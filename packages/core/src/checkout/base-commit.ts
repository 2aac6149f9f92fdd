// A writer takes its own changes back with `git checkout .`, `stash` or `clean`. Those must not take the user's
// uncommitted work too, nor put pointers in the place of LFS files. So the base is committed in the `.git`
// of writers, and of the checks that judge them.
import * as fs from "node:fs";
import { join } from "node:path";
import type { Repository } from "../files/repository.ts";
import { gitIn, lineOf } from "../git/run-git.ts";
import { ATTRIBUTES, type Store, usesSha256 } from "../git/store.ts";
import { changesBetween, copyObjects, EMPTY_TREE, editIndex, writeTree } from "../git/trees.ts";
import { borrowObjects, type History } from "./own-git.ts";

interface Folders {
  /** The plain `.git`, and the one to make. */
  from: string;
  to: string;
  /** The part of the history that takes the base's objects. */
  baseObjects: string;
  /** The ids of the objects that `baseObjects` has already. */
  copied: Set<string>;
  history: History;
}

/** Returns the new `.git`, unless the plain one will do. `large` are the user's untracked files that the base lacks. */
export async function commitBase(
  store: Store,
  folders: Folders,
  base: string,
  large: Set<string>,
): Promise<string | undefined> {
  const { from, to, baseObjects, copied, history } = folders;
  const repository = store.repository as Repository;
  const { prefix } = repository;
  if (usesSha256(repository)) return undefined;
  fs.cpSync(from, to, { recursive: true });
  borrowObjects(
    to,
    history.map((each) => each.from),
  );
  const own = { ...store, git: gitIn(store.program, to) };
  const idOf = async (name: string) =>
    lineOf(await own.git(["rev-parse", "-q", "--verify", name], { allow: [1, 128] }));
  const [head, committed] = await Promise.all([idOf("HEAD"), idOf(`HEAD:${prefix}`)]);
  const changes = await changesBetween(store, committed || EMPTY_TREE, base);
  if (!changes.length && !large.size) return undefined;

  const ids = changes.flatMap(({ after }) => after?.id ?? []).filter((id) => !copied.has(id));
  await copyObjects(store, ids, baseObjects);
  for (const id of ids) copied.add(id);
  const index = join(to, "index");
  await editIndex(
    own,
    { index },
    changes.map(({ path, after }) => [prefix + path, after]),
  );
  const message = ["-m", "The workspace, with its uncommitted work"];
  const commit = await own.git([
    "commit-tree",
    ...(head ? ["-p", head] : []),
    ...message,
    await writeTree(own, { index }),
  ]);
  await own.git(["update-ref", "HEAD", lineOf(commit)]);

  fs.mkdirSync(join(to, "info"), { recursive: true });
  fs.writeFileSync(join(to, "info/attributes"), ATTRIBUTES);
  const exactly = (path: string) => `\n/${(prefix + path).replace(/[\\*?[ ]/g, "\\$&")}`;
  fs.appendFileSync(join(to, "info/exclude"), [...large].map(exactly).join(""));
  borrowObjects(
    to,
    history.map((each) => each.to),
  );
  return to;
}
