import { labelOf } from "../journal/attempts.ts";
import type { Attempt, RunState, TaskState, UnitState } from "../journal/state.ts";
import { counted, duration, listed, spending } from "./format.ts";
import { hanging, line, mark, type Paint, paintFor, tinted } from "./terminal.ts";
import { attemptTime, workTime } from "./timing.ts";
import { transcript } from "./transcript.ts";
import { failureOf, itemStatus, latestAttempt } from "./work.ts";

/** What `show TASK[N] --json` prints for one item. */
export function itemResult(task: TaskState, item: number) {
  const unit = task.units[item];
  const latest = latestAttempt(unit);
  const reason = failureOf(latest) ?? null;
  return { status: itemStatus(task, item), reason, output: latest?.output ?? null, attempts: unit?.attempts ?? 0 };
}

/**
 * Everything that a task, or one `item` of it, did: each attempt's prompt, tool calls, output and verdicts, uncut.
 * Yields one attempt at a time, since all of them together may not fit in memory.
 */
export function* taskDetail(
  state: RunState,
  id: string,
  { color, item }: { color: boolean; item?: number },
): Generator<string> {
  const paint = paintFor(color);
  const task = state.tasks.get(id) ?? state.dropped.get(id);
  if (!task) throw new Error(`Run ${state.run} has no task ${id}`);
  yield heading(task, item, state, paint);
  for (const [index, unit] of task.units.entries()) {
    if (item !== undefined && index !== item) continue;
    const itemLabel = task.listed ? line(labelOf({ task: id, item: index })) : undefined;
    yield* unitDetail(unit, itemLabel, state, paint);
  }
}

function heading(task: TaskState, item: number | undefined, state: RunState, paint: Paint): string {
  const { status, reason, attempts } = item === undefined ? task : itemResult(task, item);
  const units = item === undefined ? task.units : task.units.slice(item, item + 1);
  const name = paint.bold(line(labelOf({ task: task.id, item })));
  const facts = [
    line(task.specialist),
    duration(workTime({ units, status: task.status }, state)),
    counted(attempts, "attempt"),
  ];
  if (item === undefined) facts.push(...spending(task.usage));

  const lines = [`${mark(paint, status)} ${name} ${tinted(paint, status, status)} · ${facts.join(" · ")}`];
  if (reason) lines.push(`  ${hanging(reason, "  ")}`);
  if (task.choice && task.keptItem !== undefined)
    lines.push(`  ${line(labelOf({ task: task.id, item: task.keptItem }))} was chosen: ${hanging(task.choice.reason)}`);
  if (task.needs.length) lines.push(paint.dim(`  needs ${line(listed(task.needs))}`));
  return lines.join("\n");
}

function* unitDetail(
  { steps }: UnitState,
  itemLabel: string | undefined,
  state: RunState,
  paint: Paint,
): Generator<string> {
  for (const [step, { attempts }] of steps.entries()) {
    for (const [index, attempt] of attempts.entries()) {
      const title = [itemLabel, steps.length > 1 && `Step ${step + 1}`, `Attempt ${index + 1}`];
      const time = attempt.endedAt === undefined ? "not ended" : duration(attemptTime(attempt, state));
      yield `\n${paint.bold(title.filter(Boolean).join(" · "))} ${paint.dim(time)}\n${attemptText(attempt, paint)}`;
    }
  }
}

function attemptText(attempt: Attempt, paint: Paint): string {
  return transcript(attempt)
    .map(({ title, subject, input, text, tone, ms }) => {
      const tint = { good: paint.green, bad: paint.red, plain: paint.cyan }[tone ?? "plain"];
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
