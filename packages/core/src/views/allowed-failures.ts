import type { RunState } from "../journal/state.ts";
import { counted, grouped, listed } from "./format.ts";
import { line } from "./terminal.ts";
import { asText } from "./value-text.ts";

const MOST_TASKS = 10;
const MOST_ITEMS = 20;

/** A line for each task that the run went on without, in whole or in part. */
export function allowedFailures({ tasks }: RunState): string[] {
  const allowed = [...tasks.values()].filter((task) => task.allowed);
  const lines = allowed.slice(0, MOST_TASKS).map(({ id, failures, units }) => {
    if (!failures) return `${line(id)} failed, and allow_failure let the run go on.`;
    const values = failures.map(({ value }) => line(asText(value), 100));
    const share = `${grouped(failures.length)} of ${counted(units.length, "item")}`;
    return `${share} of ${line(id)} failed, and allow_failure let the run go on: ${listed(values, MOST_ITEMS)}`;
  });
  const more = allowed.length - lines.length;
  return more ? [...lines, `--json lists ${counted(more, "more task")} with allowed failures.`] : lines;
}
