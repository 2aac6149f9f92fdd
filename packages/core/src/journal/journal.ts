import type { EventBody, RunEvent } from "@wavework/sdk";
import { emptyState, fold } from "./fold.ts";
import type { RunState } from "./state.ts";

/** Where a journal's lines go. */
export interface Sink {
  append(line: string): void;
  /** Returns once every line so far would outlive the process. */
  flush(): void;
}

/** The one way that a run's state changes. */
export interface Journal {
  state: RunState;
  emit(event: EventBody): void;
  /** Call it before any effect, so that whatever the effect rests on is on disk. */
  flush(): void;
}

export interface JournalOptions {
  sink: Sink;
  redact(text: string): string;
  /** That of the run to go on with. */
  state?: RunState;
  onEvent?(event: RunEvent, state: RunState): void;
}

export function createJournal({ sink, redact, state = emptyState(), onEvent }: JournalOptions): Journal {
  return {
    state,
    flush: sink.flush,
    emit(body) {
      const raw = body as RunEvent;
      raw.at = Date.now();
      const text = JSON.stringify(raw);
      const line = redact(text);
      // The state must be what a later reader of the line would fold.
      const event: RunEvent = line === text ? raw : JSON.parse(line);
      fold(state, event);
      sink.append(line);
      onEvent?.(event, state);
    },
  };
}
