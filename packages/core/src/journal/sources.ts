import type { WebSource } from "@wavework/sdk";
import { distinctSources } from "../text/sources.ts";
import type { Attempt, TaskState } from "./state.ts";

/** The sources of these tasks' reports. Work that failed, or was done again from the start, has none. */
export function sourcesOf(tasks: Iterable<TaskState>): WebSource[] {
  const attempts = [...tasks]
    .filter(({ status }) => status === "done")
    .flatMap(({ units, keptItem, failedItems = [] }) =>
      units.filter((_, item) => (keptItem ?? item) === item && !failedItems.includes(item)),
    )
    .flatMap(({ steps }) => steps.flatMap(({ attempts }) => lastConversation(attempts)));
  const turns = attempts.flatMap((attempt) => attempt.turns);
  return distinctSources(turns.flatMap(({ reply }) => reply.sources ?? []));
}

const lastConversation = (attempts: Attempt[]): Attempt[] =>
  attempts.slice(
    Math.max(
      0,
      attempts.findLastIndex(({ goesOn }) => !goesOn),
    ),
  );
