// Where the user's unsandboxed commands run once a writer has worked, in a run that lands on a branch.

import { mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { createMutex } from "../control/mutex.ts";
import { onDisk } from "../files/listing.ts";
import { memberAbove } from "../files/path-set.ts";
import { setStamp } from "../files/stamp.ts";
import {
  asUser,
  commitAt,
  keepCommits,
  refOf,
  removeOwnWorktrees,
  repositoryOf,
  worktreeName,
} from "../git/branches.ts";
import { withRelativeRemotes } from "../git/relative-remotes.ts";
import { fieldsOf, lineOf } from "../git/run-git.ts";
import type { Store } from "../git/store.ts";
import { afters, writeFiles } from "../git/trees.ts";
import type { Journal } from "../journal/journal.ts";
import { tellOnce } from "../journal/notice.ts";
import type { Branch, Trees } from "../journal/trees.ts";
import type { Runner } from "../sandbox/run-process.ts";
import { runProcess } from "../sandbox/run-process.ts";
import { firstFew } from "../text/quote.ts";
import { copyFile, mirror } from "./mirror.ts";
import type { Outside } from "./outside.ts";
import { uncommittedIn } from "./read-branch.ts";
import type { RunTree } from "./run-tree.ts";
import type { Workshop } from "./workshop.ts";
import { keepLeftovers, restoreLeftovers } from "./worktree-leftovers.ts";

export interface Worktrees {
  /** Runs `command` in a worktree of the branch. Commands share one, until more changes land. */
  within<T>(command: (runner: Runner) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

export interface Worktree {
  /** The folder that stands for the workspace. */
  root: string;
  /** The base that it holds. */
  base: string;
  /** When it was ready, by the file system's clock. What has changed since is a command's doing. */
  readyAt: number;
}

export function openWorktrees(workshop: Workshop, tree: RunTree, journal: Journal): Worktrees {
  const inTurn = createMutex();
  let current: Worktree | undefined;

  async function worktreeNow(): Promise<Worktree> {
    const trees = await tree.current();
    if (current?.base === (trees.applied ?? trees.base)) return current;
    // No review has seen what a writer installed, so it must not run outside the sandbox.
    current = await addWorktree(workshop, trees, await tree.usersOutside(), journal);
    return current;
  }

  async function afterCommand(worktree: Worktree): Promise<void> {
    const { store } = workshop;
    const before = (await tree.current()).branch as Branch;
    await keepLeftovers(workshop, worktree, journal);
    if (!before.start) await adoptCommits(store, worktree, before, journal);
    await tree.rebase("command");
    const { applied, base, branch } = await tree.current();
    if (branch?.start) await keepCommits(store, before.commit, branch.commit);
    if (worktree === current) worktree.base = applied ?? base;
  }

  return {
    async within(command) {
      const worktree = await inTurn(worktreeNow);
      try {
        return await command(async (launch, signal) => {
          const env = await withRelativeRemotes(workshop.store, launch.env);
          return runProcess({ ...launch, env, cwd: worktree.root }, signal);
        });
      } finally {
        await inTurn(() => afterCommand(worktree));
      }
    },
    close: async () => current && removeOwnWorktrees(workshop.store),
  };
}

/** With no branch yet, a command works on no branch. If it commits, that makes one. */
async function adoptCommits(
  store: Store,
  { root }: Worktree,
  { name, commit }: Branch,
  journal: Journal,
): Promise<void> {
  const head = lineOf(await asUser(store, root)(["rev-parse", "HEAD"]));
  if (head === commit) return;
  const tip = await commitAt(store, refOf(name));
  if (tip === undefined) await asUser(store, root)(["switch", "--quiet", "--create", name]);
  if (tip === undefined || tip === head) return journal.emit({ type: "branch_made" });

  const other = `${name}-${head.slice(0, 8)}`;
  await asUser(store, root)(["update-ref", refOf(other), head]);
  tellOnce(journal, `the branch ${name} has been made by someone else, so what a command committed is on ${other}`);
}

async function addWorktree(workshop: Workshop, trees: Trees, outside: Outside, journal: Journal): Promise<Worktree> {
  const { store, newPath } = workshop;
  const { name, commit, start } = trees.branch as Branch;
  const top = join(newPath("worktree"), worktreeName(store));
  await asUser(store)(["worktree", "add", "--quiet", "--force", ...(start ? [top, name] : ["--detach", top, commit])]);
  const root = join(top, repositoryOf(store).prefix);
  mkdirSync(root, { recursive: true });
  await mirror(outside, root, copyFile, { withSecrets: true });
  await removeUnignored(store, root, outside, journal);

  const uncommitted = await uncommittedIn(store, trees);
  for (const { path, after } of uncommitted) if (!after) rmSync(onDisk(`${root}/${path}`), { force: true });
  await writeFiles(store, afters(uncommitted), root);

  const readyAt = await setStamp(join(dirname(top), "ready"));
  await restoreLeftovers(workshop, root, commit, journal);
  return { root, base: trees.applied ?? trees.base, readyAt };
}

/** The branch's `.gitignore` may differ from the workspace's. `git add -A` would then commit the user's private files. */
async function removeUnignored(store: Store, root: string, { roots }: Outside, journal: Journal): Promise<void> {
  const paths = fieldsOf(await asUser(store, root)(["ls-files", "-z", "--others", "--exclude-standard"]));
  if (!paths.length) return;
  for (const path of paths) rmSync(onDisk(`${root}/${path}`), { recursive: true, force: true });
  const names = firstFew([...new Set(paths.map((path) => memberAbove(roots, path) ?? path))], 5);
  tellOnce(
    journal,
    `the branch doesn't ignore ${names} as your working files do, so unsandboxed commands get no copy, which they might commit. To provide one, commit a .gitignore that covers it`,
  );
}
