// What a journal's lines are, and how they become events again. Format 1 has only the events, with nothing taken out.

import type { Redactor } from "../secrets/redactor.ts";
import { revealSecrets, type SecretChange, type WithReferences } from "../secrets/references.ts";
import { attemptAt } from "./attempts.ts";
import type { StoredEvent } from "./events.ts";
import { fold } from "./fold.ts";
import { putBackTexts, type TextLine, type TextUse } from "./long-texts.ts";
import type { RunState } from "./state.ts";

export type EventLine = WithReferences<StoredEvent> & { texts?: TextUse[] };

/** Stands for an event that differs only in its time from the one on an earlier line. */
export interface RepeatLine {
  type: "repeat";
  line: number;
  at: number;
}

export type StoredLine = EventLine | TextLine | RepeatLine;

/** Where a line's long texts and secrets come from. With no `redactor`, secrets stay redacted. */
export interface Sources {
  textOf(id: string): string;
  redactor?: Redactor;
  /** An input whose variable now holds another value takes that one. */
  takeNewValues?: boolean;
}

export interface ReadEvent {
  event: StoredEvent;
  changes: SecretChange[];
}

/** Each session journals these events again, usually unchanged. One is compared with the latest that has its key. */
export function repeatKey(event: StoredEvent): string | undefined {
  if (event.type === "scheduled") return `scheduled ${event.scope}`;
  if (event.type === "items_listed") return `items_listed ${event.task}`;
  return event.type === "run_ended" ? event.type : undefined;
}

/** Whether an event holds data from the user, rather than from a model or a command. */
const holdsGivenData = ({ type }: StoredEvent): boolean => type === "run_started" || type === "items_listed";

/** Puts a line's long texts and secrets back. This changes `line`, so pass one that has just been parsed. */
export function eventFrom(line: EventLine, { textOf, redactor, takeNewValues }: Sources): ReadEvent {
  if (!line.texts && !line.secrets) return { event: line, changes: [] };
  const { texts = [], secrets, ...event } = line;
  putBackTexts(event, texts, textOf);
  if (!redactor || !secrets) return { event, changes: [] };
  const options = { takeNewValues: takeNewValues && holdsGivenData(event) };
  const { revealed, changes } = revealSecrets<StoredEvent>({ ...event, secrets }, redactor, options);
  return { event: revealed, changes };
}

/** Folds a stored event, and notes the work that depends on a secret which could not be put back. */
export function foldStored(state: RunState, { event, changes }: ReadEvent): void {
  fold(state, event);
  const lost = changes.filter(({ change }) => change !== "replaced");
  if (lost.length === 0) return;
  if (holdsGivenData(event)) state.lostSecrets.push(...lost);
  const isTaskReply = event.type === "call_ended" && !event.role;
  if (isTaskReply || event.type === "attempt_ended" || event.type === "command_ended") {
    const attempt = attemptAt(state, event);
    if (attempt) attempt.lostSecrets = [...(attempt.lostSecrets ?? []), ...lost];
  }
}
