import { labelOf } from "../journal/attempts.ts";
import type { Attempt, RunState } from "../journal/state.ts";
import { counted, duration, listed, spending } from "./format.ts";
import { hanging, line, mark, type Paint, paintFor, tinted } from "./terminal.ts";
import { lengthOf, spansOf, workTime } from "./timing.ts";
import { transcript } from "./transcript.ts";

/** Everything that a task did: each attempt's prompt, tool calls, output and verdicts, uncut. */
export function taskDetail(state: RunState, id: string, { color }: { color: boolean }): string {
  const paint = paintFor(color);
  const task = state.tasks.get(id) ?? state.dropped.get(id);
  if (!task) throw new Error(`Run ${state.run} has no task ${id}`);
  const facts = [
    line(task.specialist),
    duration(workTime(task, state)),
    counted(task.attempts, "attempt"),
    ...spending(task.usage),
  ];
  const lines = [
    `${mark(paint, task.status)} ${paint.bold(line(id))} ${tinted(paint, task.status, task.status)} · ${facts.join(" · ")}`,
    ...(task.reason ? [`  ${hanging(task.reason, "  ")}`] : []),
    ...(task.needs.length ? [paint.dim(`  needs ${line(listed(task.needs))}`)] : []),
  ];
  for (const [item, { steps }] of task.units.entries()) {
    for (const [step, { attempts }] of steps.entries()) {
      for (const [index, attempt] of attempts.entries()) {
        const title = [
          task.listed && line(labelOf({ task: id, item })),
          steps.length > 1 && `Step ${step + 1}`,
          `Attempt ${index + 1}`,
        ];
        const time = attempt.endedAt === undefined ? "not ended" : duration(lengthOf(spansOf(attempt, state)));
        lines.push(
          "",
          `${paint.bold(title.filter(Boolean).join(" · "))} ${paint.dim(time)}`,
          attemptText(attempt, paint),
        );
      }
    }
  }
  return lines.join("\n");
}

function attemptText(attempt: Attempt, paint: Paint): string {
  return transcript(attempt)
    .map(({ title, subject, input, text, tone, ms }) => {
      const tint = tone === "good" ? paint.green : tone === "bad" ? paint.red : paint.cyan;
      const head = [
        tint(line(title)),
        subject && hanging(subject, "      "),
        ms !== undefined && paint.dim(duration(ms)),
      ];
      const body = [input && paint.dim(hanging(input)), text && hanging(text)];
      return `  ${[head.filter(Boolean).join(" "), ...body].filter(Boolean).join("\n    ")}`;
    })
    .join("\n");
}
