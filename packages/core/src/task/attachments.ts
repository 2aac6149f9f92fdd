// A step's `attach`: storing its files, and telling whether they have changed since.

import { digestOf, MAX_FILE_BYTES, MEGABYTE } from "../files/disk.ts";
import type { Attachment } from "../journal/attachment.ts";
import { changesOf } from "../journal/changes.ts";
import type { Attempt } from "../journal/state.ts";
import { type AttachmentStore, hashOf, openAttachmentStore } from "../material/store.ts";
import { redactForModel } from "../model/redact-for-model.ts";
import type { Assignment, StepToDo } from "./assignment.ts";
import { findWanted, wantedBy } from "./attach-patterns.ts";
import { attemptsAt } from "./conversation.ts";
import { readerFor } from "./reader.ts";
import type { Run } from "./run.ts";
import { filesForReaders } from "./site.ts";

/** What has changed about an attempt's attachments. Each attempt is looked at once in a session. */
const changes = new WeakMap<Attempt, string | undefined>();

const stores = new WeakMap<Run, AttachmentStore>();

export function storeOf(run: Run): AttachmentStore {
  const store = stores.get(run) ?? openAttachmentStore(run.workspace.records(), (text) => redactForModel(run, text));
  stores.set(run, store);
  return store;
}

async function storeAll(assignment: Assignment, signal: AbortSignal): Promise<Attachment[]> {
  const { run } = assignment.unit.job.flow;
  const files = assignment.site?.files ?? run.workspace;
  const reader = readerFor(files, assignment.place.task);
  const store = storeOf(run);
  const attached: Attachment[] = [];
  let total = 0;
  for (const [path, leads] of await findWanted(wantedBy(assignment), files, reader)) {
    const bytes = await reader.readBytes(path);
    total += bytes.length;
    if (total > MAX_FILE_BYTES)
      throw new Error(`with ${path}, the files pass ${MAX_FILE_BYTES / MEGABYTE} MB together`);
    attached.push({ ...(await store.keep(path, Buffer.from(bytes), signal)), leads: leads || undefined });
  }
  return attached;
}

/** Journals an attempt's attachments. A conversation that goes on keeps those that it began with. */
export async function attach(assignment: Assignment, signal: AbortSignal): Promise<void> {
  const { attempt, place, unit } = assignment;
  changes.set(attempt, undefined);
  const { run } = unit.job.flow;
  const earlier = attempt.attached ?? (attempt.goesOn ? attemptsAt(assignment).at(-2)?.attached : undefined);
  // A row may go on at another worker, whose store lacks them.
  const files = earlier?.every(storeOf(run).has) ? earlier : await storeAll(assignment, signal);
  if (files !== attempt.attached) run.journal.emit({ type: "attempt_attached", ...place, files });
}

/** Why the attachments of an attempt from an earlier session no longer stand, if so. */
export async function changeOfAttachments(toDo: StepToDo, attempt: Attempt): Promise<string | undefined> {
  if (attempt.attached && !changes.has(attempt)) {
    const path = await firstChanged(toDo, attempt.attached);
    changes.set(attempt, path && `its attachment ${path} changed`);
  }
  return changes.get(attempt);
}

async function firstChanged(toDo: StepToDo, attached: Attachment[]): Promise<string | undefined> {
  const files = await filesForReaders(toDo.unit.job.flow);
  const reader = readerFor(files, toDo.place.task);
  const before = new Map(attached.map(({ name, hash }) => [name, hash]));
  const matches = wantedBy(toDo).map((each) =>
    findWanted([each], files, reader).catch(() => new Map<string, boolean>()),
  );
  const paths = (await Promise.all(matches)).flatMap((found) => [...found.keys()]);
  for (const path of new Set([...before.keys(), ...paths])) {
    const bytes = await reader.readBytes(path).catch(() => undefined);
    if ((bytes && hashOf(bytes)) !== before.get(path) && !isRunsOwn(toDo, path, bytes)) return path;
  }
  return undefined;
}

/** A run doesn't take its own work for news. */
function isRunsOwn({ unit, place }: StepToDo, path: string, bytes?: Uint8Array): boolean {
  const { state } = unit.job.flow.run.journal;
  const steps = state.tasks.get(place.task)?.units[place.item ?? 0]?.steps ?? [];
  if (steps.some(({ attempts }) => attempts.some(({ changed }) => changed?.includes(path)))) return true;
  const id = bytes && digestOf(Buffer.from(bytes));
  return state.saves.some(({ file, after }) => file === path && after === id) || changesOf(state).files.includes(path);
}
