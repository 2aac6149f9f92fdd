// In journal format 1, writers changed the workspace itself, and `found/` in the run's folder holds the files as they were.

import { closeSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { diffOf } from "../checkout/diff.ts";
import type { ReadWorkspace } from "../checkout/read-workspace.ts";
import { textAt } from "../files/disk.ts";
import { blobSizes, writeBlob } from "../git/blobs.ts";
import type { Store } from "../git/store.ts";
import { type Edit, editTree, entriesOf, keepBothSides, sameEntry } from "../git/trees.ts";
import { allAttempts } from "../journal/attempts.ts";
import type { Attempt, EventOf, RunState } from "../journal/state.ts";
import { readFormat1Patch } from "../workspace/stored-patch.ts";

/** `digest` is git's id for the content, unless that was withheld. `copy` is its place in the file of copies. */
interface Found {
  mode: string;
  digest: string;
  withheld?: string;
  copy?: [offset: number, length: number];
}

/** `found` overrides how the file was found. */
interface Write {
  /** Null for a `save`. */
  task: string | null;
  path: string;
  found?: Found | null;
}

/** The trees of such a run: the workspace, and the workspace without the run's changes. */
export async function treesOfFormat1(
  store: Store,
  folder: string,
  state: RunState,
  readWorkspace: ReadWorkspace,
): Promise<Omit<EventOf<"trees_set">, "at">> {
  const { found, pinned, written } = readRecord(folder);
  const { tree } = await readWorkspace(pinned);
  const now = await entriesOf(store, tree);
  const candidates = state.format1Changes?.files ??
    knownChanges(state, written) ?? [...new Set([...found.keys(), ...now.keys()])];
  const changed = candidates.filter((path) => {
    const first = found.get(path);
    return !first?.withheld && !sameEntry(first && { mode: first.mode, id: first.digest }, now.get(path));
  });

  const edits: Edit[] = [];
  const inRepository = await blobSizes(
    store,
    changed.flatMap((path) => found.get(path)?.digest ?? []),
  );
  for (const path of changed) {
    const first = found.get(path);
    if (!first) edits.push([path, undefined]);
    else if (first.copy)
      edits.push([path, { mode: first.mode, id: await writeBlob(store, copyAt(folder, first.copy)) }]);
    else if (inRepository.has(first.digest)) edits.push([path, { mode: first.mode, id: first.digest }]);
  }
  const base = await editTree(store, tree, edits);
  await keepBothSides(store, base, tree);

  const { files, version } = await diffOf(store, base, tree);
  const patch = readFormat1Patch(folder);
  const isAsLeft = (path: string) =>
    !now.has(path) ||
    patch.includes(`..${now.get(path)?.id.slice(0, 7)}`) ||
    found.get(path)?.digest === now.get(path)?.id;
  const lastReview = state.reviews.at(-1);
  const isApproved =
    lastReview?.approved && lastReview.event > (state.format1Changes?.changedAt ?? 0) && files.every(isAsLeft);
  return {
    type: "trees_set",
    why: "format 1",
    base,
    tree,
    applied: tree,
    files,
    approvedAs: isApproved ? version : undefined,
  };
}

/** What a killed run changed. That cannot be known if a command or an agent may have been at work. */
function knownChanges(state: RunState, written: string[]): string[] | undefined {
  const attempts = [...allAttempts(state)].map(([, attempt]) => attempt);
  const isInToolCall = ({ turns }: Attempt) =>
    turns.some(({ results }) => results.some((result) => result && result.ms === undefined));
  const isUnknown = (attempt: Attempt) =>
    attempt.writer && !attempt.endedAt && (attempt.commands || !attempt.turns.length || isInToolCall(attempt));
  return attempts.some(isUnknown)
    ? undefined
    : [...new Set([...written, ...attempts.flatMap(({ changed = [] }) => changed)])];
}

function readRecord(folder: string): { found: Map<string, Found>; pinned: string[]; written: string[] } {
  const manifest = JSON.parse(textAt(join(folder, "found/manifest.json")) || '{"files":[],"pinned":[]}');
  const found = new Map<string, Found>(manifest.files);
  const pinned: string[] = manifest.pinned;
  // A line that a kill cut short is dropped: its write never happened.
  const lines = textAt(join(folder, "found/writes.jsonl")).split("\n");
  const writes = lines.flatMap(parseWrite);
  for (const { path, found: first } of writes) {
    if (first !== undefined) pinned.push(path);
    if (first) found.set(path, first);
    else if (first === null) found.delete(path);
  }
  return { found, pinned, written: writes.flatMap(({ task, path }) => (task === null ? [] : [path])) };
}

function parseWrite(line: string): Write[] {
  try {
    return [JSON.parse(line)];
  } catch {
    return [];
  }
}

function copyAt(folder: string, [position, length]: [number, number]): Buffer {
  const content = Buffer.alloc(length);
  const descriptor = openSync(join(folder, "found/copies"), "r");
  readSync(descriptor, content, { position });
  closeSync(descriptor);
  return content;
}
