// The last step of a landing. All the new files are ready and the plan is on disk, so any process can carry it out.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { hasClearWay, identityOfFile, statIn } from "../checkout/disk-walk.ts";
import { copyFile, linkFile } from "../checkout/mirror.ts";
import { codeOf, Refusal } from "../diagnostics/diagnostic.ts";
import { writeAtomically } from "../files/atomic-write.ts";
import { textAt } from "../files/disk.ts";
import { list, onDisk } from "../files/listing.ts";
import { ancestorsOf, statOf } from "../files/real-path.ts";
import { lockFolder } from "../journal/lock.ts";

export interface Step {
  path: string;
  /** The identity of the file that the merge was made with. Absent if there was none. */
  expected?: string;
  removes: boolean;
  /** The folder above it that stays, though it may be empty then. */
  keptFolder?: string;
}

const LOCK_WAIT_MS = 120_000;

const landingFolder = (root: string) => join(root, ".wavework/landing");
/** It holds the files to be moved in, under `new`, and a link to each file that is replaced. */
export const stageOf = (root: string): string => join(landingFolder(root), "stage");
const planFile = (root: string) => join(stageOf(root), "plan.json");

/** Runs `work` once no other landing is under way in the workspace, and any that was cut short has been finished. */
export async function whileNoOtherLanding<T>(root: string, work: () => Promise<T>): Promise<T> {
  fs.mkdirSync(landingFolder(root), { recursive: true, mode: 0o700 });
  const release = await waitForLock(landingFolder(root));
  try {
    finishPlan(root);
    return await work();
  } finally {
    if (!fs.existsSync(planFile(root))) fs.rmSync(stageOf(root), { recursive: true, force: true });
    release();
  }
}

async function waitForLock(folder: string): Promise<() => void> {
  for (const deadline = Date.now() + LOCK_WAIT_MS; ; await delay(20)) {
    try {
      return lockFolder(folder);
    } catch (error) {
      if (!(error instanceof Refusal) || Date.now() > deadline) throw error;
    }
  }
}

/** Finishes a landing whose process died, if there is one. */
export async function finishLanding(root: string): Promise<void> {
  if (fs.existsSync(planFile(root))) await whileNoOtherLanding(root, async () => {});
}

/** The plan names its own folder's inode, so that one which came with a cloned repository is not obeyed. */
const markOf = (root: string) => `${statOf(stageOf(root))?.ino} ${root}`;

function finishPlan(root: string): void {
  const plan = fs.existsSync(planFile(root)) && JSON.parse(textAt(planFile(root)) || "{}");
  if (plan?.identity === markOf(root)) {
    // A file that has been edited since is left as it is. Landing again will merge it, or say that it conflicts.
    for (const step of plan.steps as Step[]) if (isDue(root, step)) takeStep(root, step);
  }
  fs.rmSync(stageOf(root), { recursive: true, force: true });
}

function isDue(root: string, { path, expected, removes }: Step): boolean {
  const isStaged = removes || statIn(join(stageOf(root), "new"), path) !== undefined;
  return isStaged && hasClearWay(root, path) && identityOfFile(root, path) === expected;
}

/** Takes every step or, if one fails, takes back those before it. Removals must come first. */
export function carryOut(root: string, steps: Step[]): void {
  const old = (index: number) => join(stageOf(root), `old-${index}`);
  for (const [index, { path, expected }] of steps.entries())
    if (expected) linkFile(onDisk(`${root}/${path}`), old(index));
  writeAtomically(planFile(root), JSON.stringify({ identity: markOf(root), steps }), 0o600);
  let taken = 0;
  try {
    for (; taken < steps.length; taken++) takeStep(root, steps[taken] as Step);
  } catch (error) {
    for (const [index, { path, expected }] of [...steps.entries()].slice(0, taken).reverse()) {
      if (expected) moveIn(old(index), root, path);
      else remove(root, path);
    }
    throw error;
  } finally {
    fs.rmSync(planFile(root));
  }
}

function takeStep(root: string, { path, removes, keptFolder }: Step): void {
  if (removes) remove(root, path, keptFolder);
  else moveIn(onDisk(`${stageOf(root)}/new/${path}`), root, path);
}

/** As in git, a folder goes with its last file. */
function remove(root: string, path: string, keptFolder?: string): void {
  fs.unlinkSync(onDisk(`${root}/${path}`));
  for (const folder of ancestorsOf(path).slice(0, -1)) {
    if (folder === keptFolder) return;
    try {
      fs.rmdirSync(onDisk(`${root}/${folder}`));
    } catch {
      return;
    }
  }
}

function moveIn(file: string | Buffer, root: string, path: string): void {
  const target = `${root}/${path}`;
  if (statIn(root, path)?.isDirectory()) removeEmptyFolders(target);
  fs.mkdirSync(onDisk(dirname(target)), { recursive: true });
  try {
    fs.renameSync(file, onDisk(target));
  } catch (error) {
    // This part of the workspace is another file system.
    if (codeOf(error) !== "EXDEV") throw error;
    const draft = onDisk(join(dirname(target), `.wavework-${process.pid}.tmp`));
    copyFile(file, draft);
    fs.renameSync(draft, onDisk(target));
    fs.unlinkSync(file);
  }
}

function removeEmptyFolders(folder: string): void {
  for (const entry of list(folder) ?? []) if (entry.isDirectory()) removeEmptyFolders(`${folder}/${entry.name}`);
  fs.rmdirSync(onDisk(folder));
}
