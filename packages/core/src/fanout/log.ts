import { stringifyJson } from "@wavework/sdk";
import { messageOf } from "../diagnostics/diagnostic.ts";
import { openFileSink } from "../journal/file-sink.ts";
import { jsonIn, linesOf, openLines } from "../journal/lines.ts";
import { lockFolder } from "../journal/lock.ts";
import { foldSpending, noSpending, type Spending } from "../journal/spending.ts";
import type { StoredLine } from "../journal/stored-line.ts";
import type { Stop } from "./cancel.ts";
import { checkRowNumber, type EventsLine, filesOf, type ResultsLine } from "./format.ts";
import { type BatchState, DONE, foldBatch, foldResults } from "./state.ts";

type WithOptionalTime<Line> = Line extends unknown ? Omit<Line, "at"> & { at?: number } : never;

/** Every change to a stored batch goes through its log. */
export interface BatchLog {
  folder: string;
  state: BatchState;
  /** Over all sessions. */
  spending: Spending;
  /** The row that saved each file. */
  saved: Map<string, number>;
  /** The last queue entry among its events. */
  entry: number;
  /** Set once the disk has refused a write. */
  writeFailure?: Stop;
  /** What earlier sessions journalled for a row that is not done. */
  earlier(row: number): StoredLine[];
  /** Fails rows that were done, each for its reason, so that they go on from their journals. */
  reopen(reasons: Map<number, string>): void;
  /** `text` is the events as a JSON list, already redacted. */
  addEvents(line: EventsLine, text: string): void;
  add(line: WithOptionalTime<ResultsLine>): void;
  flush(): void;
  close(): void;
}

const MAX_ROW_NOTICES = 20;

function noticeIn(event: StoredLine): { topic: string; text: string } | undefined {
  if (event.type === "notice") return { topic: event.topic ?? event.task ?? event.text, text: event.text };
  if (event.type === "task_ended" && event.allowed) {
    const what = event.failedItems ? `items of ${event.task}` : event.task;
    return { topic: `allowed ${event.task}`, text: `${what} failed, which allow_failure lets pass` };
  }
  if (event.type !== "saved" || !event.kept) return undefined;
  return { topic: "replaced", text: `save replaced ${event.path}, and what it held is kept in ${event.kept}` };
}

/**
 * Locks a batch's folder and opens its log for `use`. Returns the batch's state afterwards.
 * `afterLock` runs before the log is read, which can take a while.
 */
export async function withLog(
  folder: string,
  use: (log: BatchLog) => Promise<unknown>,
  afterLock?: () => void,
): Promise<BatchState> {
  const release = lockFolder(folder);
  let log: BatchLog | undefined;
  try {
    afterLock?.();
    log = openLog(folder);
    await use(log);
    return log.state;
  } finally {
    log?.close();
    release();
  }
}

function openLog(folder: string): BatchLog {
  const files = filesOf(folder);
  const { state, length } = foldResults(folder);
  const spending = noSpending();
  const saved = new Map<string, number>();
  /** For each row that is not done, the byte offsets of its journal's parts. */
  const starts = new Map<number, number[]>();
  let entry = 0;
  let eventsLength = 0;

  function foldEvents(line: EventsLine): EventsLine {
    checkRowNumber(line.row, state.manifest);
    entry = line.entry ?? entry;
    for (const event of line.events) {
      if (event.type === "text" || event.type === "repeat") continue;
      foldSpending(spending, event, line.row);
      if (event.type === "saved") saved.set(event.path, line.row);
    }
    return line;
  }
  const addStart = (row: number, start: number) => starts.set(row, [...(starts.get(row) ?? []), start]);
  for (const { value, start, end } of linesOf(files.events, (bytes) => foldEvents(jsonIn(bytes)))) {
    if (state.marks[value.row] !== DONE) addStart(value.row, start);
    eventsLength = end;
  }

  const onError = (error: unknown) => {
    const reason = `the batch could not be written (${messageOf(error)}). What it holds is safe: free some space, then resume`;
    log.writeFailure = { status: "stopped", reason };
  };
  const events = openFileSink(files.events, eventsLength, onError);
  const results = openFileSink(files.results, length, onError);
  const reader = openLines(files.events);
  let totalScheduled: NodeJS.Immediate | undefined;

  function addTotal() {
    clearImmediate(totalScheduled);
    totalScheduled = undefined;
    if ((["calls", "reused", "cost_usd"] as const).some((figure) => state.usage[figure] !== spending.usage[figure]))
      log.add({ type: "spent", usage: { ...spending.usage } });
  }

  /** Nobody watches a row, so what a run would tell its user becomes a notice of the batch. */
  function forwardNotice(event: StoredLine, row: number) {
    const notice = noticeIn(event);
    if (!notice || state.rowNotices.has(notice.topic) || state.rowNotices.size >= MAX_ROW_NOTICES) return;
    log.add({ type: "notice", topic: notice.topic, text: `in row ${row + 1}, and perhaps in others, ${notice.text}` });
  }

  const log: BatchLog = {
    folder,
    state,
    spending,
    saved,
    get entry() {
      return entry;
    },
    earlier: (row) => starts.get(row)?.flatMap((start) => reader.at<EventsLine>(start).events) ?? [],
    reopen(reasons) {
      for (const { value: row, start } of linesOf(files.events, (bytes) => jsonIn<EventsLine>(bytes).row))
        if (reasons.has(row)) addStart(row, start);
      for (const [row, reason] of reasons) log.add({ type: "row", row, status: "failed", reason });
    },
    addEvents(line, text) {
      foldEvents(line);
      events.append(`{"row":${line.row},${line.entry ? `"entry":${line.entry},` : ""}"events":${text}}`);
      events.flush();
      for (const event of line.events) forwardNotice(event, line.row);
      totalScheduled ??= setImmediate(addTotal);
    },
    add(body) {
      if (body.type === "ended") addTotal();
      const line = { ...body, at: body.at ?? Date.now() };
      foldBatch(state, line);
      results.append(stringifyJson(line));
    },
    flush() {
      addTotal();
      results.flush();
    },
    close() {
      log.flush();
      for (const file of [events, results, reader]) file.close();
    },
  };
  return log;
}
