// A run's changes as commits, one for each task. They are made in the run's store.

import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { asUser, repositoryOf } from "../git/branches.ts";
import { filtersOf, transformsContent } from "../git/filters.ts";
import { applyChanges } from "../git/merge.ts";
import { asFields, lineOf } from "../git/run-git.ts";
import type { Store } from "../git/store.ts";
import type { Change } from "../git/trees.ts";
import {
  afters,
  changesBetween,
  editIndex,
  LINK_MODE,
  pathsOf,
  withIndex,
  writeFiles,
  writeTree,
} from "../git/trees.ts";
import type { Merge, Trees } from "../journal/trees.ts";
import { firstFew } from "../text/quote.ts";
import { commitMessage } from "./commit-message.ts";
import type { Landable } from "./landable.ts";

const NOBODY = "Wavework <wavework@localhost>";

/** Returns the last commit, or `parent` if nothing changes. Only these `paths` are committed. */
export async function commitChanges(
  { store, journal }: Landable,
  trees: Trees,
  parent: string,
  paths: Set<string>,
): Promise<string> {
  const [author, committer] = await Promise.all([identityOf(store, "AUTHOR"), identityOf(store, "COMMITTER")]);
  const tasks = [...mergesByTask(trees, paths)];
  let commit = parent;
  let before = trees.applied ?? trees.base;

  await withIndex(store, parent, async (index) => {
    for (const [position, [task, merges]] of tasks.entries()) {
      const after = position === tasks.length - 1 ? trees.tree : await withMerges(store, before, merges);
      const changes = (await changesBetween(store, before, after)).filter(({ path }) => paths.has(path));
      before = after;
      if (!changes.length) continue;
      await addAsUser(store, index, changes);
      const message = commitMessage(journal.shown(), task, new Set(merges.map(({ attempt }) => attempt)));
      const head = `tree ${await writeTree(store, { index })}\nparent ${commit}\nauthor ${author}\ncommitter ${committer}`;
      commit = lineOf(
        await store.git(["hash-object", "-t", "commit", "-w", "--stdin"], { input: `${head}\n\n${message}` }),
      );
    }
  });
  return commit;
}

const PLAIN_INDEX = ["fileMode=true", "safecrlf=false", "splitIndex=false", "fsmonitor=false", "sparseCheckout=false"];

/** New content is added by the user's git, so its filters and line ends apply: a file that they encrypt is encrypted. */
async function addAsUser(store: Store, index: string, changes: Change[]): Promise<void> {
  const { prefix, gitFolder } = repositoryOf(store);
  const inRepository = changes.map((change) => ({ ...change, path: prefix + change.path }));
  const filters = await filtersOf(store, index, pathsOf(inRepository));
  await refuseFilteredEdits(store, inRepository, filters);
  // A file that was only moved is in the form that git stores already, unless its new place has another filter.
  const stored = new Set(inRepository.map(({ before, path }) => `${before?.id} ${filters.get(path)}`));
  const isNew = ({ after, path }: Change) =>
    after !== undefined && after.mode !== LINK_MODE && !stored.has(`${after.id} ${filters.get(path)}`);
  const added = inRepository.filter(isNew);
  await editIndex(store, { index }, afters(inRepository.filter((change) => !isNew(change))));
  if (!added.length) return;

  const folder = mkdtempSync(join(store.folder, "adding-"));
  try {
    await writeFiles(store, afters(added), folder);
    const settings = PLAIN_INDEX.flatMap((setting) => ["-c", `core.${setting}`]);
    const args = [
      `--git-dir=${gitFolder}`,
      `--work-tree=${folder}`,
      ...settings,
      "update-index",
      "--add",
      "--replace",
      "-z",
      "--stdin",
    ];
    await asUser(store, folder)(args, { index, input: asFields(pathsOf(added)) });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Thrown for a change that cannot be committed without spoiling the file. */
export class Uncommittable extends Error {}

/** The run saw such a file as it is stored, so an edit is neither the stored form nor the real one. */
async function refuseFilteredEdits(store: Store, changes: Change[], filters: Map<string, string>): Promise<void> {
  const edited = changes.filter(({ before, after }) => before && after && before.id !== after.id);
  for (const name of new Set(edited.flatMap(({ path }) => filters.get(path) ?? []))) {
    if (!(await transformsContent(store, name))) continue;
    const paths = firstFew(pathsOf(edited.filter(({ path }) => filters.get(path) === name)), 5);
    throw new Uncommittable(
      `the run edited ${paths} as git's filter "${name}" stores it, and a commit would spoil it; run the spec without a branch`,
    );
  }
}

/** In the order of each task's first merge. What `apply` has committed already is left out. */
function mergesByTask({ merges, landings }: Trees, paths: Set<string>): Map<string, Merge[]> {
  const landedAt = landings.findLast(({ isComplete }) => isComplete)?.event ?? 0;
  const byTask = new Map<string, Merge[]>();
  for (const merge of merges.filter(({ event, files }) => event > landedAt && files.some((path) => paths.has(path)))) {
    const own = byTask.get(merge.task) ?? [];
    own.push(merge);
    byTask.set(merge.task, own);
  }
  // Changes that are only taken back have no merge.
  return byTask.size ? byTask : new Map([["resume", []]]);
}

async function withMerges(store: Store, start: string, merges: Merge[]): Promise<string> {
  let tree = start;
  for (const { work } of merges) ({ tree } = await applyChanges(store, work.from, work.tree, tree));
  return tree;
}

/** A name, an address and the time, as the user's git would write them. */
async function identityOf(store: Store, role: "AUTHOR" | "COMMITTER"): Promise<string> {
  const args = ["-c", "user.useConfigOnly=true", "var", `GIT_${role}_IDENT`];
  return lineOf(await asUser(store)(args, { allow: [128] })) || `${NOBODY} ${Math.floor(Date.now() / 1000)} +0000`;
}
