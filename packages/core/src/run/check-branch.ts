import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { refuse } from "../diagnostics/diagnostic.ts";
import type { Repository } from "../files/repository.ts";
import { branchInTheWay, commitAt, namesakeOf, refOf, removeOwnWorktrees, uncommittedWork } from "../git/branches.ts";
import type { Store } from "../git/store.ts";
import { openStore, usesSha256 } from "../git/store.ts";
import type { Trees } from "../journal/trees.ts";
import { unfinishedLanding } from "../journal/trees.ts";
import { branchNameFault } from "../spec/branch-name.ts";
import type { Env } from "../spec/secrets.ts";
import { describe } from "../spec/values.ts";
import { firstFew } from "../text/quote.ts";

/** Refuses a branch that the run could not land on. `trees` are those of its earlier sessions. */
export async function checkBranch(store: Store, name: string | undefined, trees?: Trees): Promise<void> {
  const { repository } = store;
  const before = trees?.branch;
  if (trees && !before && name !== undefined)
    refuse("this run began on your working files, so it cannot move to a branch", "start a new run");
  if (before && (name === undefined || (before.start && before.name !== name)))
    refuse(`this run lands on the branch ${before.name}`, `resume it with --branch ${before.name}`);
  if (name === undefined) return;

  const fault = branchNameFault(name);
  if (fault) refuse(`${describe(name)} cannot be the branch's name: ${fault}`);
  if (!repository) refuse("a branch needs a git repository, and the workspace is in none", "leave out the branch");
  if (usesSha256(repository))
    refuse("a branch cannot be made in a repository that uses SHA-256", "leave out the branch");
  if (!(await commitAt(store, "HEAD")))
    refuse("a branch starts from HEAD, and this repository has no commit there", "commit the files first");
  if (trees) await removeOwnWorktrees(store);
  if (!trees) await checkRestIsCommitted(store, repository);
  if (before?.start) return;

  const namesake = await namesakeOf(store, name);
  if (namesake)
    refuse(`the branch ${name} would be taken for ${namesake}, which exists already`, "name another with --branch");

  const other = await branchInTheWay(store, name);
  const isOwn = other && trees && (await commitAt(store, refOf(other))) === unfinishedLanding(trees)?.commit;
  if (!other || isOwn) return;
  const problem = other === name ? "exists already" : `cannot be made beside the branch ${other}`;
  refuse(`the branch ${name} ${problem}`, "name another with --branch, or delete that one");
}

/** The same for a run that is only planned, and so has no folder. */
export async function checkPlannedBranch(root: string, name: string, env: Env): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "wavework-plan-"));
  try {
    await checkBranch(await openStore(root, folder, env), name);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Commands see the rest of the repository as it is on disk, so its edits would pass checks for a branch that lacks them. */
async function checkRestIsCommitted(store: Store, { prefix }: Repository): Promise<void> {
  const edited = prefix
    ? (await uncommittedWork(store, { untracked: false })).filter((path) => !path.startsWith(prefix))
    : [];
  if (!edited.length) return;
  refuse(
    `checks would see your uncommitted changes outside the workspace, which the branch would lack: ${firstFew(edited, 5)}`,
    "commit or stash them, or make the repository's root the workspace",
  );
}
