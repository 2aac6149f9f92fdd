import { stringifyJson } from "@wavework/sdk";
import type { Redactor } from "../secrets/redactor.ts";
import { disguiseSecrets, hideSecrets } from "../secrets/references.ts";
import { digest } from "./digest.ts";
import type { EventBody, StoredEvent } from "./events.ts";
import { emptyState, fold } from "./fold.ts";
import { copyState } from "./lazy.ts";
import { createTextWriter, hasLongText, LONG_CHARS, type TextLine } from "./long-texts.ts";
import type { StoredJournal } from "./read.ts";
import type { RunState } from "./state.ts";
import { type EventLine, type RepeatLine, repeatKey } from "./stored-line.ts";

/** Where a journal's lines go. */
export interface Sink {
  append(line: string): void;
  /** Returns once every line so far would outlive the process. */
  flush(): void;
}

/** A run's state changes only through `emit`. */
export interface Journal {
  /** Exact, secrets and all. It is for the engine alone. */
  state: RunState;
  /** The state with its secrets redacted, for whatever is shown. It is `state` itself until an event holds one. */
  shown(): RunState;
  /** `quoted` lists texts that the event may quote, as a prompt quotes a report. They are not stored again. */
  emit(event: EventBody, quoted?: string[]): void;
  /** Hashes a value that may hold a secret. The hash changes with the secret, but does not give it away. */
  digest(value: unknown): string;
  /** Call this before any side effect, so that the events which led to the effect are on disk. */
  flush(): void;
}

/** What a journal already holds. `shown` is needed if that has secrets. */
export type Earlier = Pick<StoredJournal, "state" | "textIds"> &
  Partial<Pick<StoredJournal, "repeatable">> & { shown?: RunState };

export interface JournalOptions {
  sink: Sink;
  redactor: Redactor;
  earlier?: Earlier;
  /** The event and the state are redacted. */
  onEvent?(event: StoredEvent, state: RunState): void;
}

/** A row's run is named `BATCH/ROW`. All rows share a salt, because hashing with a new one is slow. */
const saltOf = (run: string): string => run.split("/", 1)[0] ?? run;

export function createJournal({ sink, redactor, earlier, onEvent }: JournalOptions): Journal {
  const state = earlier?.state ?? emptyState();
  let shown = earlier?.shown ?? state;
  const takeOutTexts = createTextWriter(earlier?.textIds ?? new Set(), (id, text) =>
    sink.append(JSON.stringify({ type: "text", id, text, at: Date.now() } satisfies TextLine)),
  );

  /** Returns the event with its secrets redacted, and the line to store for it. */
  function prepare(event: StoredEvent, quoted: string[] = []): { hidden: StoredEvent; line: string } {
    if (!hasLongText(event)) {
      const line = stringifyJson(event);
      if (!redactor.mayMatch(line)) return { hidden: event, line };
    }
    const { hidden, references } = hideSecrets(
      event,
      redactor,
      saltOf(event.type === "run_started" ? event.run : state.run),
    );
    const short: EventLine = hasLongText(hidden) ? takeOutTexts(hidden, quoted.map(redactor.redact)) : hidden;
    return { hidden, line: stringifyJson({ ...short, secrets: references }) };
  }

  /** If an earlier session stored the same long line, returns a short one that points to it. */
  function asRepeat(event: StoredEvent, line: string): string | undefined {
    if (!earlier || line.length < LONG_CHARS) return undefined;
    const key = repeatKey(event);
    const before = key && earlier.repeatable?.(key);
    if (!before || stringifyJson({ ...before.line, at: event.at }) !== line) return undefined;
    return JSON.stringify({ type: "repeat", line: before.number, at: event.at } satisfies RepeatLine);
  }

  return {
    state,
    shown: () => shown,
    flush: sink.flush,
    digest: (value) =>
      digest(disguiseSecrets(typeof value === "string" ? value : stringifyJson(value), redactor, saltOf(state.run))),
    emit(body, quoted) {
      const event = body as StoredEvent;
      event.at = Date.now();
      const { hidden, line } = prepare(event, quoted);
      if (hidden !== event && shown === state) shown = copyState(state);
      fold(state, event);
      if (shown !== state) fold(shown, hidden);
      sink.append(asRepeat(event, line) ?? line);
      onEvent?.(hidden, shown);
    },
  };
}
