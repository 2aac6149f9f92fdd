// A run's checkouts and its tree, as the tasks and the review use them.

import { join } from "node:path";
import type { Control } from "../control/control.ts";
import { createMutex } from "../control/mutex.ts";
import { uncommittedWork } from "../git/branches.ts";
import { callsForInstall } from "../git/lock-files.ts";
import type { Store } from "../git/store.ts";
import type { Journal } from "../journal/journal.ts";
import { tellOnce } from "../journal/notice.ts";
import type { Work } from "../journal/trees.ts";
import type { Runner } from "../sandbox/run-process.ts";
import { firstFew } from "../text/quote.ts";
import { haltIfFull } from "../workspace/full-disk.ts";
import type { Files, RunWorkspace } from "../workspace/open-workspace.ts";
import type { Checkout } from "./checkout.ts";
import type { Folder } from "./folder.ts";
import { createPool, type Pool } from "./pool.ts";
import { openRunTree, type RunTree } from "./run-tree.ts";
import type { Workshop } from "./workshop.ts";
import { openWorktrees } from "./worktree.ts";

export interface Checkouts {
  store: Store;
  tree: RunTree;
  pool: Pool;
  /** Whether a writer that changed these files has installed something that later tasks need. */
  mayHaveInstalled(changed: string[]): boolean;
  /** The run's tree as it now is, in one folder for all who only read. */
  forReaders(): Promise<Files>;
  /** Runs `use` in a checkout that nothing has touched, by default of the run's tree. */
  inClean<T>(use: (open: () => Promise<Checkout>) => Promise<T>, work?: Work): Promise<T>;
  /** Where an attempt's install is kept. */
  installFolder(attempt: number): string;
  /** Runs a command in the workspace itself, which is the base afterwards. */
  inWorkspace<T>(command: () => Promise<T>): Promise<T>;
  /** Runs a command where the changes land: in the workspace, or through `runner` in a worktree of the branch. */
  whereLanded<T>(command: (runner?: Runner) => Promise<T>): Promise<T>;
  /** Whether a command of either kind is running. */
  isWorkspaceBusy(): boolean;
  /** The spec's `sandbox.env`. */
  commandEnv?: Record<string, string>;
  close(): Promise<void>;
}

export interface RunParts {
  journal: Journal;
  workspace: RunWorkspace;
  control: Control;
  concurrency: number;
  freeFolders?: Folder[];
}

export function openCheckouts(
  workshop: Workshop,
  { journal, workspace, control, concurrency, freeFolders }: RunParts,
): Checkouts {
  const { store, scratch, options } = workshop;
  const { git, objects } = store;
  store.git = (args, given) => git(args, given).catch(haltIfFull(control));
  store.objects = { ...objects, write: (object) => objects.write(object).catch(haltIfFull(control)) };
  const tree = openRunTree(workshop, journal);
  const pool = createPool({ workshop, workspace, control }, concurrency, freeFolders);
  const readersMutex = createMutex();
  let readers: { checkout: Checkout; shows: string } | undefined;
  const worktrees = options.branch ? openWorktrees(workshop, tree, journal) : undefined;
  let commandsOutside = 0;

  function counted<T>(command: () => Promise<T>): Promise<T> {
    commandsOutside++;
    return command().finally(() => commandsOutside--);
  }

  const inWorkspace = <T>(command: () => Promise<T>) =>
    counted(async () => {
      const before = new Set(worktrees && (await uncommittedWork(store)));
      try {
        return await command();
      } finally {
        const changed = worktrees ? (await uncommittedWork(store)).filter((path) => !before.has(path)) : [];
        if (changed.length)
          tellOnce(
            journal,
            `a command that follows no writer ran in your working files, so its changes to ${firstFew(changed, 5)} are there, and not on the branch. To have them committed, make it need a writer`,
          );
        await tree.rebase("command");
      }
    });

  return {
    store,
    tree,
    pool,
    mayHaveInstalled: (changed) => !options.setup && changed.some(callsForInstall),
    forReaders: () =>
      readersMutex(async () => {
        const trees = await tree.current();
        const shows = `${trees.tree} ${trees.basedAt} ${[...trees.installed.values()]}`;
        if (readers?.shows === shows) return readers.checkout;
        const start = await tree.startFor();
        await readers?.checkout.moveTo(start);
        readers = { checkout: readers?.checkout ?? (await pool.open(start)), shows };
        return readers.checkout;
      }),
    async inClean(use, work) {
      let opened: Promise<Checkout> | undefined;
      try {
        return await use(() => (opened ??= tree.startFor(work).then((start) => pool.open(start))));
      } finally {
        await opened?.then(pool.release, () => {});
      }
    },
    installFolder: (attempt) => join(scratch.installed, String(attempt)),
    inWorkspace,
    whereLanded: (command) => (worktrees ? counted(() => worktrees.within(command)) : inWorkspace(command)),
    isWorkspaceBusy: () => commandsOutside > 0,
    commandEnv: options.commandEnv,
    close: async () => worktrees?.close(),
  };
}
