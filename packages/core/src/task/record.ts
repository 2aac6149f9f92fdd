import { condenseStreams, joinStreams, splitStreams, type Tool } from "@wavework/sdk";
import { stepAt } from "../journal/attempts.ts";
import type { Attempt } from "../journal/state.ts";
import { bullets, gist } from "../text/quote.ts";
import type { Unit } from "./flow.ts";

const MOST_LISTED = 30;
const COMMAND_OUTPUT_CHARS = 1000;

const latest = (entries: string[]): string[] =>
  entries.length > MOST_LISTED
    ? [`(${entries.length - MOST_LISTED} more are not listed)`, ...entries.slice(-MOST_LISTED)]
    : entries;

export const changedBy = (attempts: Attempt[]): string[] => [
  ...new Set(attempts.flatMap(({ changed = [] }) => changed)),
];

/** A command's outcome is at the end of its output. The lines are indented, so that none can pass for an entry. */
function outcomeOfCommand(output: string): string {
  return joinStreams(condenseStreams(splitStreams(output), COMMAND_OUTPUT_CHARS)).replace(/\r\n?|\n/g, "\n    ");
}

/** What the runner itself saw attempts do, whatever their reports claim. */
export function recordOf(attempts: Attempt[], known: ReadonlyMap<string, Tool>): string {
  const turns = attempts.flatMap((attempt) => attempt.turns);
  const tools = turns.flatMap(({ reply, results }) =>
    (reply.calls ?? []).flatMap(({ name, arguments: input }, index) => {
      const result = results[index];
      if (!result) return [];
      const call = `${name} ${gist(input, 120)}`;
      if (result.output === undefined) return [`${call} (outcome unknown)`];
      const runsCommands = known.get(name)?.uses?.includes("commands");
      const outcome = runsCommands ? outcomeOfCommand(result.output) : gist(result.output, 160);
      return [`${call} ${result.error ? "failed" : "gave"}: ${outcome}`];
    }),
  );
  const commands = attempts.flatMap(({ commands = [] }) =>
    commands.map(({ command, code }) => `exit ${code}: ${gist(command, 160)}`),
  );
  const checks = [...(attempts.at(-1)?.checks?.values() ?? [])].map(
    ({ check, pass }) => `${pass ? "passed" : "failed"}: ${check}`,
  );
  const list = (title: string, entries: string[]) =>
    entries.length ? `${title}:\n${bullets(latest(entries))}` : `${title}: none`;
  return [
    list("Tools called", tools),
    list("Files changed", changedBy(attempts)),
    ...(commands.length ? [list("Commands run", commands)] : []),
    ...(checks.length ? [list("Checks", checks)] : []),
  ].join("\n");
}

/** A step's attempts at its present prompt: the first, and its retries. */
export function currentAttempts(attempts: Attempt[]): Attempt[] {
  return attempts.slice(
    Math.max(
      0,
      attempts.findLastIndex(({ feedback }) => feedback === undefined),
    ),
  );
}

/** Those of each of a unit's steps. */
export function attemptsOf({ job, ref }: Unit): Attempt[][] {
  const { state } = job.flow.run.journal;
  return job.task.steps.map((_, step) => currentAttempts(stepAt(state, { ...ref, step })?.attempts ?? []));
}
