import { labelOf, verdictOf } from "../journal/attempts.ts";
import type { Attempt, RunState, TaskState } from "../journal/state.ts";
import { counted, duration, listed, spending } from "./format.ts";
import { hanging, line, mark, type Paint, paintFor, tinted } from "./terminal.ts";
import { lengthOf, spansOf, workTime } from "./timing.ts";
import { transcript } from "./transcript.ts";
import { latestAttempt, unitStatus } from "./work.ts";

/** How one of a task's items stands. */
export function itemResult(task: TaskState, item: number) {
  const unit = task.units[item];
  const latest = latestAttempt(unit);
  const verdict = latest && verdictOf(latest);
  const reason = latest?.failed ?? (verdict && !verdict.pass ? verdict.reason : null);
  return { status: unitStatus(unit), reason, output: latest?.output ?? null, attempts: unit?.attempts ?? 0 };
}

/** Everything that a task, or one `item` of it, did: each attempt's prompt, tool calls, output and verdicts, uncut.
 * It comes an attempt at a time, since all of them may not fit in memory. */
export function* taskDetail(
  state: RunState,
  id: string,
  { color, item: only }: { color: boolean; item?: number },
): Generator<string> {
  const paint = paintFor(color);
  const task = state.tasks.get(id) ?? state.dropped.get(id);
  if (!task) throw new Error(`Run ${state.run} has no task ${id}`);
  const { status, reason, attempts } = only === undefined ? task : itemResult(task, only);
  const units = only === undefined ? task.units : task.units.slice(only, only + 1);
  const facts = [
    line(task.specialist),
    duration(workTime({ units, status: task.status }, state)),
    counted(attempts, "attempt"),
    ...(only === undefined ? spending(task.usage) : []),
  ];
  yield [
    `${mark(paint, status)} ${paint.bold(line(labelOf({ task: id, item: only })))} ${tinted(paint, status, status)} · ${facts.join(" · ")}`,
    ...(reason ? [`  ${hanging(reason, "  ")}`] : []),
    ...(task.needs.length ? [paint.dim(`  needs ${line(listed(task.needs))}`)] : []),
  ].join("\n");
  for (const [item, { steps }] of units.entries()) {
    for (const [step, { attempts }] of steps.entries()) {
      for (const [index, attempt] of attempts.entries()) {
        const title = [
          task.listed && line(labelOf({ task: id, item: only ?? item })),
          steps.length > 1 && `Step ${step + 1}`,
          `Attempt ${index + 1}`,
        ];
        const time = attempt.endedAt === undefined ? "not ended" : duration(lengthOf(spansOf(attempt, state)));
        yield `\n${paint.bold(title.filter(Boolean).join(" · "))} ${paint.dim(time)}\n${attemptText(attempt, paint)}`;
      }
    }
  }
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
