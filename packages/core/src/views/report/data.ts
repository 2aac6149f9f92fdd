import { isDeepStrictEqual } from "node:util";
import type { Json } from "@wavework/sdk";
import { allAttempts } from "../../journal/attempts.ts";
import { BY_USER } from "../../journal/fold-rounds.ts";
import { tooLargeGuard } from "../../journal/lazy.ts";
import { sourcesOf } from "../../journal/sources.ts";
import type { RunState } from "../../journal/state.ts";
import { sumUsage } from "../../journal/usage.ts";
import { allowedFailures } from "../allowed-failures.ts";
import { type ChangeLine, changeLines } from "../changes.ts";
import { roundsOf, waitsOf } from "../rounds.ts";
import { mergeSpans } from "../spans.ts";
import { canGoOn, command, replacedFiles, resumeLine } from "../summary.ts";
import { barrierLoss, criticalPath, eagerSaving } from "../timing.ts";
import { transcript, verdictEntry } from "../transcript.ts";
import { asText } from "../value-text.ts";
import { caveatOn, elapsed, latestAttempt } from "../work.ts";
import { runningSpans, runningTime } from "./clock.ts";
import type { ReportOptions } from "./options.ts";
import type { Advice, ReportData, TaskData } from "./shape.ts";
import { taskData } from "./task-data.ts";
import { flowsOf, markWaits } from "./wave-data.ts";

export function reportData(state: RunState, options: ReportOptions): ReportData {
  checkSize(state);
  const { workspace, live = false, roleCalls, diff, pictures } = options;
  const path = criticalPath(state);
  const critical = new Set(path.ids);
  const resumes = state.sessions.slice(1).map(({ startedAt }) => runningTime(state, startedAt));
  const tasks = [...state.tasks.values(), ...state.dropped.values()].map((task) =>
    Object.assign(taskData(task, state, options), {
      critical: critical.has(task.id) || undefined,
      dropped: state.tasks.get(task.id) !== task || undefined,
    }),
  );
  // Reversed, so that a current task wins over a dropped one with the same id.
  const byId = new Map<string, TaskData>(tasks.toReversed().map((task) => [task.id, task]));
  markWaits(state, byId, resumes);
  const flows = flowsOf(state, byId);
  const titles = new Map(flows.flatMap(({ waves }) => waves.map(({ ids, title }) => [ids.join(" "), title] as const)));

  const advice = ({ text, command: words }: ChangeLine): Advice => ({
    text,
    command: words && command(words, { color: false, workspace }),
  });
  const isRunning = state.status === "running";
  const waits = canGoOn(state) ? waitsOf(state, Infinity) : [];

  return {
    run: state.run,
    name: state.name,
    status: waits.length > 0 && (isRunning || state.status === "stopped") ? "waiting" : state.status,
    reason: state.reason,
    goal: state.goal,
    inputs: Object.entries(state.inputs).map(([name, value]) => [name, asText(value)]),
    results: resultsOf(state),
    sources: state.hasSources ? sourcesOf(state.tasks.values()) : [],
    live,
    caveat: caveatOn(state),
    notices: [...allowedFailures(state), ...replacedFiles(state), ...state.notices],
    waits: waits.map((wait) => ({ ...wait, replies: wait.replies.map(advice) })),
    isRunning,
    resume: canGoOn(state) && !isRunning && waits.length === 0 ? advice(resumeLine(state)) : undefined,
    rounds: roundsOf(state),
    changes: changeLines(state).map(advice),
    startedAt: state.sessions[0]?.startedAt ?? 0,
    ms: elapsed(state),
    resumes,
    schedule: state.flows.get("")?.schedule ?? "waves",
    criticalMs: path.ms,
    barrierLossMs: barrierLoss(state),
    suggestEager: eagerSaving(state) !== undefined,
    flows,
    tasks,
    supervisorCalls: roleCalls.map(({ role, at, ms }) => ({
      role,
      span: [runningTime(state, at - ms), runningTime(state, at)],
    })),
    barriers: [...state.barriers].map(([key, { decisions, distillate }]) => ({
      title: titles.get(key) ?? "A wave of an earlier plan",
      ids: key.split(" "),
      decision: decisions.at(-1),
      distillate,
    })),
    reviews: state.reviews
      .filter(({ by }) => by !== BY_USER)
      .map(({ files, by, approved, findings }) => ({ files, by, approved, findings })),
    checks: [...state.checks.values()].map((verdict) =>
      verdictEntry({
        ...verdict,
        by: `check ${verdict.check}${verdict.onBase ? ", on the files before the run" : ""}`,
      }),
    ),
    checkSpans: runningSpans(state, mergeSpans(state.checkSpans)),
    diff,
    pictures,
    usage: state.usage,
    supervision: sumUsage(state.usageByRole.values()),
    byTier: [...state.usageByTier],
    byRole: [...state.usageByRole],
  };
}

/** Refuses a run that is too large for a report, which is one page with every attempt in it. */
function checkSize(state: RunState): void {
  const countChars = tooLargeGuard("this run's report");
  for (const [, attempt] of allAttempts(state)) for (const { text } of transcript(attempt)) countChars(text);
}

function resultsOf({ output, byTask, tasks }: RunState): ReportData["results"] {
  const commands = [...tasks.values()].filter(({ units }) => {
    const attempt = latestAttempt(units[0]);
    return attempt?.commands && attempt.turns.length === 0;
  });
  const printed = new Set(commands.map((task) => task.output));
  const loops = [...tasks.values()].filter(({ listed, keptItem }) => listed && keptItem === undefined);
  function part(value: Json, task?: string): ReportData["results"] {
    if (value === "") return [];
    const itemsOf = loops.findLast(
      (loop) => (task ?? loop.id) === loop.id && isDeepStrictEqual(loop.output, value),
    )?.id;
    return [{ task, text: asText(value), isJson: typeof value !== "string", fromCommand: printed.has(value), itemsOf }];
  }
  if (output === undefined) return [];
  return byTask ? Object.entries(output ?? {}).flatMap(([task, value]) => part(value, task)) : part(output);
}
