import { createControl } from "../control/control.ts";
import { messageOf } from "../diagnostics/diagnostic.ts";
import type { Engine } from "../host/engine.ts";
import { createListeners } from "../host/listeners.ts";
import type { EventBody, StoredEvent } from "../journal/events.ts";
import { openFileSink } from "../journal/file-sink.ts";
import { createJournal, type Earlier } from "../journal/journal.ts";
import { journalFile } from "../journal/read.ts";
import type { RunState } from "../journal/state.ts";
import { capsOf, createAccount } from "../model/account.ts";
import { openWorkspace } from "../workspace/open-workspace.ts";
import { filesLeftBy, fingerprints, noteOutsideEdits } from "../workspace/outside-edits.ts";
import { type Execution, execute } from "./execute.ts";
import { spentBy } from "./resume.ts";

export interface StoredRun extends Pick<Execution, "inputs" | "failFast" | "approve" | "planOnly"> {
  root: string;
  /** The run's folder, which the caller has locked. */
  folder: string;
  /** What its journal already holds. */
  earlier?: Earlier & { length: number };
  /** The session's first events. */
  opening: EventBody[];
  signal?: AbortSignal;
  onEvent?(event: StoredEvent, state: RunState): void;
}

/** One session of a run that has a folder of its own. Returns its state, redacted. */
export async function runStored(
  engine: Engine,
  { root, folder, earlier, opening, signal, onEvent, ...rest }: StoredRun,
): Promise<RunState> {
  const { program, env, redactor, hasWriter, sandbox } = engine;
  const workspace = await openWorkspace({
    root,
    sources: program.sources,
    redactor,
    folder,
    env,
    guard: hasWriter ? { folder, sandbox } : undefined,
  });
  const control = createControl();
  let unwritten: string | undefined;
  const sink = openFileSink(journalFile(folder), earlier?.length ?? 0, (error) => {
    unwritten = `the journal could not be written (${messageOf(error)}). What it holds is safe: free some space, then resume`;
    control.halt("stopped", unwritten);
  });
  const notice = (text: string) => journal.emit({ type: "notice", text });
  const listeners = createListeners(engine.plugins, notice);
  const keeper = hasWriter
    ? (await import("../workspace/keep-diff.ts")).keepDiff(workspace, folder, redactor.redact, notice)
    : undefined;
  const journal = createJournal({
    sink,
    redactor,
    earlier,
    onEvent(event, state) {
      onEvent?.(event, state);
      if (event.type === "attempt_ended" && event.changed?.length) keeper?.soon();
      listeners.notify(event, state.run);
    },
  });
  const interrupt = () => void control.halt("interrupted", "the run was interrupted");

  try {
    const left = earlier && hasWriter ? filesLeftBy(earlier.state) : undefined;
    for (const event of opening) journal.emit(event);
    if (left) await noteOutsideEdits(journal, workspace, left);
    for (const text of engine.notices) notice(text);
    if (signal?.aborted) interrupt();
    signal?.addEventListener("abort", interrupt);

    const caps = capsOf(program.limits);
    const account = caps && createAccount(caps, await spentBy(journal.state, engine));
    const ended = await execute(engine, { ...rest, journal, workspace, control, account });
    const changes = await keeper?.finish();
    ended.changes = changes && fingerprints(changes);
    journal.flush();
    journal.emit(unwritten ? { ...ended, status: "stopped", reason: unwritten } : ended);
    journal.flush();
    return journal.shown();
  } finally {
    signal?.removeEventListener("abort", interrupt);
    await Promise.all([listeners.close(), workspace.close()]);
    sink.close();
  }
}
