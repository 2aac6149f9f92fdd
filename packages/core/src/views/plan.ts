import type { TaskOutline } from "@wavework/sdk";
import { counted, listed } from "./format.ts";
import { columns, line, paintFor } from "./terminal.ts";

/** Each wave's tasks, with their specialists and what they need. */
export function planText(tasks: TaskOutline[], waves: string[][], { color }: { color: boolean }): string {
  const paint = paintFor(color);
  const cells = columns(
    tasks.map(({ id, specialist }) => [line(id), line(specialist)]),
    "ll",
  );
  const rows = new Map(
    tasks.map(({ id, needs }, index) => {
      const [name, specialist = ""] = cells[index] ?? [];
      const rest = needs.length ? `${specialist}  needs ${line(listed(needs))}` : specialist.trimEnd();
      return [id, `  ${name}  ${paint.dim(rest)}`];
    }),
  );
  return [
    ...waves.flatMap((wave, index) => [paint.bold(`Wave ${index + 1}`), ...wave.flatMap((id) => rows.get(id) ?? [])]),
    paint.dim(`${counted(tasks.length, "task")} in ${counted(waves.length, "wave")}`),
  ].join("\n");
}
