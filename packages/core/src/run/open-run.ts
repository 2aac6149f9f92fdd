import type { EventBody } from "../journal/events.ts";
import { createJournal, type Journal, type JournalOptions } from "../journal/journal.ts";
import { type Execution, execute, type RunEnded } from "./execute.ts";
import type { Session } from "./session.ts";

export interface RunOpening extends Omit<JournalOptions, "redactor"> {
  /** Present if the run is a case of an evaluation. */
  trial?: { repeat: number };
  /** The first events to journal: `run_started`, or `run_resumed` and what follows it. */
  opening: EventBody[];
}

export interface OpenRun {
  journal: Journal;
  /** Does the run's work, and returns its last event for the caller to journal. Only a bug of ours throws. */
  execute(work: Pick<Execution, "inputs" | "files" | "repliers" | "planOnly" | "score">): Promise<RunEnded>;
}

/** Starts or resumes one run in a session. A stored run and a batch's row differ only in where `sink` writes. */
export function openRun(session: Session, { sink, earlier, opening, trial, onEvent }: RunOpening): OpenRun {
  const { engine, listeners, workspace, control, account, failFast } = session;
  const journal = createJournal({
    sink,
    earlier,
    redactor: engine.redactor,
    onEvent(event, state) {
      onEvent?.(event, state);
      listeners.notify(event, state.run, engine.plugins);
      stored?.onEvent(event);
    },
  });
  const stored = session.reuse?.forRun(journal.state, control, trial);
  const reuse = engine.program.reuse ? stored : undefined;
  for (const event of opening) journal.emit(event);
  return {
    journal,
    execute: (work) => execute(engine, { journal, workspace, control, account, reuse, failFast, ...work }),
  };
}
