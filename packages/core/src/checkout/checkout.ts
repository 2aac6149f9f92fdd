// A private copy of the run's tree, in which one task or item works.

import { mkdirSync, rmSync } from "node:fs";
import type { ExecOptions, ExecResult } from "@wavework/sdk";
import { type Control, Failure } from "../control/control.ts";
import { createMutex } from "../control/mutex.ts";
import { onDisk } from "../files/listing.ts";
import { memberAbove } from "../files/path-set.ts";
import { callsForInstall } from "../git/lock-files.ts";
import { befores, changesBetween, editTree, keepBothSides, pathsOf } from "../git/trees.ts";
import type { Work } from "../journal/trees.ts";
import { withVariables } from "../sandbox/variables.ts";
import { haltIfFull, unlessDiskFills } from "../workspace/full-disk.ts";
import type { Files, RunWorkspace } from "../workspace/open-workspace.ts";
import { filesOf } from "./checkout-files.ts";
import { hasClearWay } from "./disk-walk.ts";
import type { Folder } from "./folder.ts";
import { type Holding, isFromSetup, nothingSetUp, type Start } from "./holding.ts";
import { keepInstalled } from "./install.ts";
import { programIn, runnerIn } from "./launch.ts";
import { leftoversIn } from "./leftovers.ts";
import { protectedAmong } from "./protected.ts";
import { type Author, readWork, unsavedIn } from "./save-work.ts";
import { noteSetUp, whySetupFailed } from "./setup.ts";
import type { Workshop } from "./workshop.ts";

export interface Checkout extends Files {
  /** As of the last `save`. */
  readonly work: Work;
  /** Why `setup` failed, if it did when it last ran. */
  readonly setupFailure?: string;
  /** Makes it hold other work. What commands have left in it stays, unless the workspace has been read again since. */
  moveTo(start: Start): Promise<void>;
  /** `isUsersOwn` marks the command of a `run` task. */
  exec(
    command: string | string[],
    options: ExecOptions,
    signal: AbortSignal,
    isUsersOwn?: boolean,
  ): Promise<ExecResult>;
  /** Gets it ready for a program that is no command, and returns how to start one there. */
  forProgram(argv: string[], signal: AbortSignal): Promise<{ argv: string[]; cwd: string }>;
  /** Starts an attempt by the user's own command, whose changes to ignored files count, or by anyone else. */
  beginAttempt(isUsersOwn: boolean): Promise<void>;
  /** Reads the files into `work`. */
  save(): Promise<Work>;
  /** Takes back changes to protected paths, and returns those paths. */
  dropProtected(): Promise<string[]>;
  /**
   * Takes back what has been done to the tree's files since the last `save`. With `keepNew`, new files stay.
   * That happens when the checkout is next used, which most never are.
   */
  restoreLater(options?: { keepNew: boolean }): Promise<void>;
  /** Does any restoring now. Call it before a plugin or a program gets the folder's path. */
  ready(): Promise<void>;
  /** The ignored paths that commands have changed, and that stay here. */
  leftBehind(): Promise<string[]>;
  /** Keeps its ignored folders in `target`, for later checkouts. Returns their paths. */
  keepInstalled(target: string): Promise<string[]>;
}

export interface CheckoutTools {
  workshop: Workshop;
  workspace: RunWorkspace;
  control: Control;
}

export async function openCheckout(
  { workshop, workspace, control }: CheckoutTools,
  folder: Folder,
  start: Start,
): Promise<Checkout> {
  const { store, options } = workshop;
  const { placement } = folder;
  const holding: Holding = { ...start, workshop, folder, setUp: nothingSetUp() };
  let author: Author = {};
  let setupFailure: string | undefined;
  /** The tree on which `setup` last ran. */
  let setUpOn: string | undefined;
  let saved: Work | undefined;
  let dueRestore: { keepNew: boolean } | undefined;

  // An overlay may be mounted only once at a time, and its files must not be changed from outside meanwhile.
  const mutex = createMutex();
  const exclusively = <T>(work: (holding: Holding) => Promise<T>) =>
    mutex(() => restoreIfDue().then(() => work(holding))).catch(haltIfFull(control));

  async function restoreIfDue(): Promise<void> {
    // A check that timed out may still read from its checkout, when the folder holds another's work.
    if (!dueRestore || folder.holder !== holding) return;
    await folder.switchTo(holding.work.tree);
    for (const path of dueRestore.keepNew ? [] : (await unsavedIn(holding)).added)
      rmSync(onDisk(`${placement.files}/${path}`), { force: true });
    dueRestore = undefined;
  }

  function run(
    command: string | string[],
    given: ExecOptions,
    signal: AbortSignal,
    isUsersOwn = false,
  ): Promise<ExecResult> {
    holding.missing = undefined;
    const running = workspace.exec(
      command,
      withVariables(given, options.commandEnv),
      signal,
      runnerIn(holding, isUsersOwn),
    );
    return unlessDiskFills(control, placement.folder, running);
  }

  async function provideIgnored(): Promise<void> {
    if (folder.hasIgnoredFiles) return;
    await folder.provideIgnored(holding.outside);
    holding.provided = workshop.identitiesOf(holding.outside);
    await applyStart();
  }

  async function giveGit(): Promise<void> {
    const { outside, base } = holding;
    const needsBase = !author.before || options.hidden;
    folder.useGit(
      (needsBase && (await workshop.writersTemplateOf(outside, base))) || (await workshop.gitTemplateOf(outside)),
    );
  }

  async function applyStart(): Promise<void> {
    holding.missing = undefined;
    await folder.underlay.remove(holding.deleted);
    for (const path of holding.folders) {
      if (hasClearWay(placement.files, `${path}/.`))
        mkdirSync(onDisk(`${placement.files}/${path}`), { recursive: true });
    }
  }

  async function setUp(signal: AbortSignal): Promise<void> {
    const { tree } = holding.work;
    if (!options.setup) return;
    const isDue = !setUpOn || pathsOf(await changesBetween(store, setUpOn, tree)).some(callsForInstall);
    if (isDue) {
      const before = await leftoversIn(holding);
      const result = await run(options.setup, {}, signal);
      await folder.switchTo(tree);
      await noteSetUp(holding, before);
      setupFailure = result.code === 0 ? undefined : whySetupFailed(holding, result);
      if (setupFailure) throw new Failure(setupFailure, { final: true });
    }
    setUpOn = tree;
  }

  async function prepare(signal: AbortSignal): Promise<void> {
    await Promise.all([provideIgnored(), giveGit()]);
    await setUp(signal);
  }

  folder.holder = holding;
  await folder.reset(start.work.tree, start.outside).catch(haltIfFull(control));
  // A program that knows nothing of the context may use any file at once.
  if (folder.isWhole) await exclusively(provideIgnored);

  return {
    ...filesOf(placement.files, exclusively),
    get work() {
      return holding.work;
    },
    get setupFailure() {
      return setupFailure;
    },
    moveTo: (next) =>
      exclusively(async () => {
        const isSameOutside = next.outside === holding.outside;
        Object.assign(holding, next);
        if (isSameOutside) {
          await folder.switchTo(next.work.tree);
          if (folder.hasIgnoredFiles) await applyStart();
          return;
        }
        await folder.reset(next.work.tree, next.outside);
        [holding.setUp, holding.provided, setUpOn] = [nothingSetUp(), undefined, undefined];
        if (folder.isWhole) await provideIgnored();
      }),
    exec: (command, given, signal, isUsersOwn) =>
      exclusively(async () => {
        await prepare(signal);
        // Its changes to ignored files will land, so the state of the user's copies must be recorded first.
        if (isUsersOwn) await holding.provided;
        return run(command, given, signal, isUsersOwn);
      }),
    forProgram: (argv, signal) =>
      exclusively(async () => {
        await prepare(signal);
        return programIn(workshop, placement, argv);
      }),
    beginAttempt: (isUsersOwn) =>
      exclusively(async () => {
        author = { before: isUsersOwn ? await leftoversIn(holding) : undefined };
        setupFailure = undefined;
        if (folder.isWhole) await giveGit();
      }),
    save: () =>
      exclusively(async () => {
        // Until a command or a program has the folder, only the file tools change it, and each edit replaces `work`.
        if (!folder.hasIgnoredFiles && holding.work === saved) return saved;
        if (folder.isWhole) holding.missing = undefined;
        saved = await readWork(holding, author);
        holding.work = saved;
        return holding.work;
      }),
    dropProtected: () =>
      exclusively(async () => {
        const { from, tree, written } = holding.work;
        const refused = await protectedAmong(store, options, await changesBetween(store, from, tree));
        if (!refused.length) return [];
        const paths = pathsOf(refused);
        holding.work = {
          ...holding.work,
          tree: await editTree(store, tree, befores(refused)),
          written: written?.filter((path) => !paths.includes(path)),
        };
        await Promise.all([folder.switchTo(holding.work.tree), keepBothSides(store, from, holding.work.tree)]);
        return paths;
      }),
    // It takes its turn, so that a command that was cut short has ended before the folder can go to another.
    restoreLater: ({ keepNew } = { keepNew: false }) =>
      mutex(async () => {
        dueRestore = { keepNew };
      }),
    ready: () => exclusively(async () => {}),
    leftBehind: () =>
      exclusively(async () => {
        if (author.before) return [];
        const { written, missing } = await leftoversIn(holding);
        const { large } = holding.outside;
        // A folder that went with its large files is a change like any other.
        const heldLarge = new Set([...large].map((path) => memberAbove(missing, path)));
        const paths = [...written.keys(), ...[...missing].filter((path) => !heldLarge.has(path))];
        return paths.filter((path) => !isFromSetup(holding, path) && !large.has(path)).sort();
      }),
    keepInstalled: (target) => exclusively(() => keepInstalled(holding, target)),
  };
}
