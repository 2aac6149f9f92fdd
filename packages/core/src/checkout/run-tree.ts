// The run's tree: the base, with every change that has been verified and merged.
import { basename, join } from "node:path";
import type { StepRef } from "@wavework/sdk";
import { createMutex } from "../control/mutex.ts";
import { isUnder } from "../files/path-set.ts";
import { isEnvFile } from "../files/protected-names.ts";
import { statOf } from "../files/real-path.ts";
import { readFiles } from "../git/snapshot.ts";
import { changesBetween, entriesOf, keepBothSides, pathsOf } from "../git/trees.ts";
import type { Journal } from "../journal/journal.ts";
import { ignoredIn, type Trees, type Work } from "../journal/trees.ts";
import { type Carried, carry, editEach, withOriginalsOf } from "./carry.ts";
import type { Start } from "./holding.ts";
import { type Outside, withInstalled } from "./outside.ts";
import { differsApartFromIgnored, rebased, rebuilt } from "./rebase.ts";
import type { Workshop } from "./workshop.ts";

export interface MergeRequest {
  place: StepRef;
  work: Work;
  writer: boolean;
  /** Called once the merge is sure, to keep what the work has installed. */
  install?(files: string[]): Promise<string[] | undefined>;
}

export interface RunTree {
  /** The present trees. The first call takes the base. */
  current(): Promise<Trees>;
  /** What a checkout is made from: by default, the run's tree. */
  startFor(work?: Work): Promise<Start>;
  /** The workspace's own files outside the tree, with nothing that a writer has installed. */
  usersOutside(): Promise<Outside>;
  /** If there are conflicts, the run's tree stays as it is, and what could be merged is returned as new work. */
  merge(request: MergeRequest): Promise<(Carried & { work: Work }) | undefined>;
  /** The same, and the run's tree stays as it is in any case. */
  carryOver(work: Work): Promise<Carried & { work: Work }>;
  /** Makes the workspace the base, and carries the unlanded changes over. Does nothing if there is no base yet. */
  rebase(why: "resume" | "landing" | "command"): Promise<void>;
  /** Makes the run's tree the base, unless a writer has changed it. */
  takeAsBase(): Promise<void>;
  /** Shows tasks a file that `save` has written, which is no change of a writer's. */
  noteSaved(path: string): Promise<void>;
  /** Runs `work` while nothing else changes the trees. */
  exclusively<T>(work: (trees: Trees) => Promise<T>): Promise<T>;
}

export const freshWork = (tree: string): Work => ({ origin: tree, from: tree, tree });

export function openRunTree(workshop: Workshop, journal: Journal): RunTree {
  const { store, scratch, options, readWorkspace } = workshop;
  const { state } = journal;
  const mutex = createMutex();
  /** The workspace's own outside files. */
  let users: Outside | undefined;
  /** The same, with the writers' installs in place. */
  let outside: Outside | undefined;

  async function update(): Promise<Trees> {
    if (!state.trees) {
      const { tree, outside, branch } = await readWorkspace();
      users = outside;
      journal.emit({ type: "trees_set", why: "start", base: tree, tree, branch });
    } else if (state.trees.needsRebuild)
      journal.emit({ type: "trees_set", why: "rebuild", ...(await rebuilt(store, state.trees)) });
    return state.trees as Trees;
  }

  const exclusively = <T>(work: (trees: Trees) => Promise<T>) => mutex(async () => work(await update()));

  async function usersOutside(trees: Trees): Promise<Outside> {
    users ??= (await readWorkspace([], { trees })).outside;
    return users;
  }

  async function outsideNow(trees: Trees): Promise<Outside> {
    const own = await usersOutside(trees);
    const folders = [...trees.installed].map(([path, number]): [string, string] => [
      path,
      join(scratch.installed, String(number)),
    ]);
    outside ??= {
      ...withInstalled(own, new Map(folders.filter(([, folder]) => statOf(folder)))),
      branch: trees.branch,
    };
    return outside;
  }

  async function startFor(trees: Trees, work = freshWork(trees.tree)): Promise<Start> {
    const outside = await outsideNow(trees);
    const all = [...trees.merges.map((merge) => merge.work), work];
    const withOriginals = all.filter(({ origin, from }) => origin !== from);
    const originals = await Promise.all(withOriginals.map(({ origin, from }) => changesBetween(store, origin, from)));
    const held = originals.length ? await entriesOf(store, work.tree) : undefined;
    const deleted = pathsOf(originals.flat()).filter((path) => !held?.has(path) && isUnder(outside.roots, path));
    return {
      work,
      base: trees.applied ?? trees.base,
      outside,
      ignored: ignoredIn(trees),
      deleted,
      folders: all.flatMap(({ folders = [] }) => folders),
    };
  }

  /** Some work as it would be, had it been done on the run's tree as that is now. */
  async function carryOver(trees: Trees, work: Work) {
    const standing = await withOriginalsOf(store, work, trees);
    const carried = await carry(store, work.from, work.tree, standing.tree);
    const written = work.written?.filter((path) => !carried.conflicts.includes(path));
    return {
      standing,
      ...carried,
      work: { ...work, origin: trees.tree, from: standing.tree, tree: carried.tree, written },
    };
  }

  async function merge(trees: Trees, { place, work, writer, install }: MergeRequest) {
    const { standing, ...carried } = await carryOver(trees, work);
    if (carried.conflicts.length) {
      await keepBothSides(store, standing.tree, carried.tree);
      return carried;
    }
    const files = pathsOf(await changesBetween(store, work.from, work.tree));
    const installed = await install?.(files);
    if (installed?.length) outside = undefined;
    journal.emit({
      type: "merged",
      ...place,
      base: standing.base,
      tree: carried.tree,
      applied: standing.applied,
      work,
      writer,
      files,
      installed,
    });
    return undefined;
  }

  return {
    exclusively,
    current: () => exclusively(async (trees) => trees),
    startFor: (work) => exclusively((trees) => startFor(trees, work)),
    usersOutside: () => exclusively(usersOutside),
    merge: (request) => exclusively((trees) => merge(trees, request)),
    carryOver: (work) => exclusively((trees) => carryOver(trees, work)),
    rebase: (why) =>
      mutex(async () => {
        const { trees } = state;
        if (!trees) return;
        const { reading, ...next } = await rebased(workshop, { trees, isAfterCommand: why === "command" });
        // In mid-run the old base serves on, and the conflict comes up when the changes land.
        if (next.unresolved && why !== "resume") return;
        const hasChanged = await differsApartFromIgnored(workshop, trees.applied ?? trees.base, reading);
        const editedByUser = why === "command" ? false : trees.editedByUser || hasChanged;
        [users, outside] = [reading.outside, undefined];
        journal.emit({ type: "trees_set", why, ...next, editedByUser, branch: reading.branch });
      }),
    takeAsBase: () =>
      exclusively(async ({ tree, merges }) => {
        if (!merges.some(({ writer }) => writer)) journal.emit({ type: "trees_set", why: "command", base: tree, tree });
      }),
    noteSaved: (path) =>
      mutex(async () => {
        if (!state.trees || isEnvFile(basename(path))) return;
        const entries = await entriesOf(store, await readFiles(store, options.savedIn ?? options.root, [path]));
        journal.emit({ type: "trees_set", why: "save", ...(await editEach(store, state.trees, [...entries])) });
      }),
  };
}
