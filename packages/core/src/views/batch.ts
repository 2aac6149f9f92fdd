import type { BatchState } from "../fanout/state.ts";
import type { Usage } from "../journal/state.ts";
import { usageSince } from "../journal/usage.ts";
import { counted, duration, grouped, spending } from "./format.ts";
import { command, sessionSpending } from "./summary.ts";
import { hanging, line, mark, paintFor, tinted } from "./terminal.ts";

/** What `--json` prints for a batch. */
export interface BatchResult {
  batch: string;
  name: string;
  status: BatchState["status"];
  reason: string | null;
  rows: { total: number; done: number; failed: number; pending: number };
  /** Since the latest start or resume. */
  rows_per_second: number | null;
  seconds_left: number | null;
  usage: Usage;
  /** The part of `usage` since the latest start or resume. */
  session: Usage;
  notices: string[];
  scripted: boolean;
  queue: string | null;
}

export function batchResult(state: BatchState, now = Date.now()): BatchResult {
  const { manifest, status, session, done, options } = state;
  const running = status === "running";
  // While the batch runs, the rows that failed in an earlier session are waiting for their turn.
  const failed = running ? session.failed : state.failed;
  const pending = manifest.rows - done - failed;
  const seconds = Math.max(1, (running ? now : session.lastAt) - session.startedAt) / 1000;
  const rate = session.ended ? session.ended / seconds : null;
  return {
    batch: manifest.batch,
    name: manifest.name,
    status,
    reason: state.reason ?? null,
    rows: { total: manifest.rows, done, failed, pending },
    rows_per_second: rate && Number(rate.toPrecision(4)),
    seconds_left: running && rate && !state.callsOut ? Math.ceil((session.due - session.ended) / rate) : null,
    usage: state.usage,
    session: usageSince(state.usageBefore, state.usage),
    // A queued batch's notice that no worker is listening matters only while the batch runs.
    notices: [...(running || !options.queue ? state.notices : []), ...state.rowNotices.values()],
    scripted: options.replies !== undefined,
    queue: options.queue ?? null,
  };
}

export const SCRIPTED = "The replies are scripted: no model was called.";

function pace(rate: number, noun: string): string {
  const [amount, unit] = rate < 1 ? [rate * 60, "minute"] : [rate, "second"];
  return `${amount < 10 ? amount.toFixed(1) : grouped(Math.round(amount))} ${noun}s a ${unit}`;
}

/** Progress, rate, cost and time left, on one line. */
export function batchProgress(state: BatchState): string {
  const { rows, rows_per_second: rate, seconds_left: left, usage } = batchResult(state);
  const [noun, done, failed] = state.manifest.evaluation ? ["run", "scored", "unscored"] : ["row", "done", "failed"];
  return [
    `${grouped(rows.done)} of ${counted(rows.total, noun)} ${done}`,
    rows.failed && `${grouped(rows.failed)} ${failed}`,
    rate && pace(rate, noun),
    left && `about ${duration(left * 1000)} left`,
    state.status === "running" &&
      state.callsOut &&
      `${counted(state.callsOut, "call")} with the provider, for up to a day`,
    ...spending(usage),
  ]
    .filter(Boolean)
    .join(" · ");
}

export function leftWithProvider({ status, callsOut }: BatchState): string | undefined {
  if (status === "running" || !callsOut) return undefined;
  return `Still with the provider: ${counted(callsOut, "call")}, to be billed and not counted above. \`resume\` collects them.`;
}

export function batchSummary(state: BatchState, options: { color: boolean; workspace?: string }): string {
  const paint = paintFor(options.color);
  const { batch, name, status, reason, scripted, queue, session, notices } = batchResult(state);
  const unlisted = state.session.failed - state.failures.length;
  const nextCommand = status === "running" ? "cancel" : "resume";
  return [
    `${mark(paint, status)} ${line(name)} ${tinted(paint, status, status)}${reason ? `: ${hanging(reason)}` : ""}`,
    `  ${batchProgress(state)}`,
    leftWithProvider(state) && `  ${leftWithProvider(state)}`,
    state.usageBefore.calls > 0 && `  ${sessionSpending(session)}`,
    ...state.failures.map(({ row, reason }) => `  ${mark(paint, "failed")} row ${row + 1}: ${line(reason)}`),
    unlisted > 0 && `  and ${grouped(unlisted)} more`,
    ...notices.map((text) => `  note: ${line(text, 600)}`),
    scripted && `  ${SCRIPTED}`,
    queue && paint.dim(`  Queue: ${line(queue)}`),
    `  ${command([state.manifest.evaluation ? "report" : "results", batch], options)}`,
    state.done < state.manifest.rows && `  ${command([nextCommand, batch], options)}`,
  ]
    .filter(Boolean)
    .join("\n");
}
