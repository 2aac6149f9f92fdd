import type { StepRef } from "@wavework/sdk";
import { attemptAt, itemIn, labelOf, openQuestionOf, openQuestions, withParents } from "./attempts.ts";
import type { StoredEvent } from "./events.ts";
import { newUnit, taskOf } from "./fold-task.ts";
import { copyField } from "./lazy.ts";
import type { Asked, Attempt, EventOf, PersonsReply, RunState, TaskState, ToolResult, Turn } from "./state.ts";

type AboutAttempt =
  | `attempt_${string}`
  | `tool_${string}`
  | `approval_${string}`
  | `question_${string}`
  | "asked"
  | "checkout_saved"
  | "conflicted"
  | "progress"
  | "command_ended"
  | "saved";

type AttemptEvent =
  | Extract<StoredEvent, { type: AboutAttempt }>
  | (EventOf<"checked"> & StepRef)
  | (EventOf<"judged">["verdicts"][number] & { type: "verdict"; at: number; ms?: number });

/** Folds an event about one step's latest attempt. */
export function foldAttempt(state: RunState, event: AttemptEvent): void {
  if (event.type === "attempt_started") {
    startAttempt(state, event);
    return;
  }
  const attempt = attemptOf(state, event);
  switch (event.type) {
    case "progress":
      taskOf(state, event.task).activity = event.text;
      break;
    case "tool_started":
      turnOf(attempt, event.ask).results[event.call] = {};
      if (event.writes) attempt.wrote = true;
      taskOf(state, event.task).activity = event.name;
      break;
    case "attempt_attached":
      attempt.attached = event.files;
      break;
    case "asked":
      attempt.questions ??= new Map();
      attempt.questions.set(event.ask, event);
      break;
    case "tool_ended": {
      const result: ToolResult = { error: event.error, ms: event.ms };
      copyField(result, event, "output");
      if (event.files) result.files = event.files;
      turnOf(attempt, event.ask).results[event.call] = result;
      noteSeen(attempt, event.saw);
      break;
    }
    case "command_ended":
      attempt.commands ??= [];
      attempt.commands.push({ command: event.command, code: event.code, result: event.result });
      break;
    case "attempt_resumed":
      Object.assign(taskOf(state, event.task), { status: "running", startedAt: event.at, endedAt: undefined });
      break;
    case "attempt_kept":
      // It gets a new version, because its dependants may read files that the dependency changed.
      Object.assign(attempt, { sameAs: state.events, checks: undefined, saved: undefined });
      attempt.basis = { ...attempt.basis, after: event.after };
      break;
    case "checkout_saved":
      Object.assign(attempt, { work: event.work, workEvent: state.events, isMerged: undefined });
      noteSeen(attempt, event.saw);
      break;
    case "conflicted":
      Object.assign(attempt, { conflict: event.reason, work: event.work, workEvent: state.events });
      break;
    case "attempt_ended":
      endAttempt(state, attempt, event);
      break;
    case "checked": {
      const { key, check, pass, reason, broken, ms } = event;
      attempt.checks ??= new Map();
      attempt.checks.set(key, { check, pass, reason, broken, ms });
      if (ms) attempt.checkSpans = [...(attempt.checkSpans ?? []), [event.at - ms, event.at]];
      break;
    }
    case "verdict":
      attempt.judged = { pass: event.pass, reason: event.reason, broken: event.broken, criteria: event.criteria };
      if (event.ms) attempt.judgeSpans = [...(attempt.judgeSpans ?? []), [event.at - event.ms, event.at]];
      break;
    case "approval_asked":
      ask(attempt, { wants: "yes_or_no", question: event.question, key: event.key });
      break;
    case "question_asked":
      ask(attempt, { wants: "answer", question: event.question, schema: event.schema, key: event.key });
      break;
    case "approval_answered":
      reply(attempt, { approved: event.approved, comment: event.comment });
      if (!event.approved && event.comment) noteComment(state, event, event.comment);
      break;
    case "question_answered":
      reply(attempt, { answer: event.answer });
      break;
    case "saved": {
      const { path, file, before, after, kept } = event;
      state.saves.push({ event: state.events, path, file, before, after, kept });
      attempt.saved = event.path;
      noteSaved(taskOf(state, event.task), event.path);
      if (event.kept && !state.replaced.has(event.path)) state.replaced.set(event.path, event.kept);
      state.touchedAt = state.events;
      break;
    }
    default:
      throw new Error(`the event type ${JSON.stringify((event as StoredEvent).type)} is unknown`);
  }
}

export function foldCall(state: RunState, event: EventOf<"call_ended">): void {
  const { ask, reply, tier, provider, model, ms } = event;
  const turn: Turn = { ask, reply, tier, provider, model, ms, results: [] };
  if (event.reuse) Object.assign(turn, { reuse: event.reuse, reused: event.reused });
  if (event.role) {
    state.asks.set(ask, [...(state.asks.get(ask) ?? []), turn]);
    return;
  }
  const attempt = attemptOf(state, event);
  // `push` would leave room for 16 more, in every attempt.
  attempt.turns = attempt.turns.concat(turn);
  taskOf(state, event.task).status = "running";
}

function startAttempt(state: RunState, event: EventOf<"attempt_started">): void {
  const { item, step: index = 0, basis, feedback, again, writer, at } = event;
  const task = taskOf(state, event.task);
  if (item === undefined && task.listed) Object.assign(task, { listed: false, units: [] });
  const unit = task.units[item ?? 0] ?? newUnit();
  if (item === undefined) task.units = [unit];
  else task.units[item] = unit;
  const step = unit.steps[index] ?? { attempts: [], spent: 0 };
  // The steps after this one were built on what it is about to replace.
  unit.steps = unit.steps.slice(0, index).concat(step);

  if (index === 0 || step.attempts.length) unit.attempts++;
  const before = step.attempts.at(-1);
  // A turn after a conflict is no retry, and each round has all the retries.
  if (before?.conflict === undefined) step.spent = feedback === undefined || before?.sentBack ? 1 : step.spent + 1;
  step.spent ||= 1;
  const attempt: Attempt = { startEvent: state.events, basis, feedback, again, writer, startedAt: at, turns: [] };
  if (event.goesOn) {
    attempt.goesOn = true;
    noteSeen(attempt, before?.saw);
  }
  if (state.format === 1) attempt.format1 = true;
  if (state.format === 1 && writer) state.format1Changes ??= { changedAt: 0 };
  // `push` would leave room for 16 more, in every step of every task.
  step.attempts = step.attempts.concat(attempt);

  task.attempts = Math.max(task.attempts, unit.attempts);
  if (task.status !== "running") task.startedAt = at;
  task.status = "running";
  task.endedAt = undefined;
}

function endAttempt(state: RunState, attempt: Attempt, event: EventOf<"attempt_ended">): void {
  // A nested spec that did new work has made a new report.
  if (attempt.endedAt)
    Object.assign(attempt, { checks: undefined, judged: undefined, saved: undefined, hasSentBack: undefined });
  attempt.endedAt = event.at;
  attempt.endEvent = state.events;
  copyField(attempt, event, "output");
  attempt.failed = event.failed;
  if (event.failed !== undefined)
    Object.assign(attempt, { final: event.final, resumable: event.resumable, isFinding: event.isFinding });
  if (event.tooHard) attempt.tooHard = true;
  if (event.sameAs) attempt.sameAs = event.sameAs;
  if (event.inner) attempt.nestedVersion = event.inner;
  if (event.diff) attempt.diff = event.diff;
  if (event.changed) attempt.changed = event.changed;
  if (event.leftBehind) attempt.leftBehind = event.leftBehind;
  if (attempt.commands) state.touchedAt = state.events;
  if (state.format1Changes && state.format === 1 && event.changed?.length)
    state.format1Changes.changedAt = state.events;
}

function ask(attempt: Attempt, asked: Asked): void {
  dropOpenQuestion(attempt);
  attempt.exchanges = [...(attempt.exchanges ?? []), asked];
}

/** Leaves nobody waiting for an answer in the tasks or items with such a label. */
export function dropQuestions(state: RunState, isDropped: (label: string) => boolean): void {
  for (const { place } of openQuestions(state)) {
    if (isDropped(labelOf(place))) dropOpenQuestion(attemptOf(state, place));
  }
}

/** A comment is about the task under the nearest `redo`, or about one item of it if the two lists match. */
function noteComment(state: RunState, place: StepRef, text: string): void {
  const label = labelOf(place);
  const sender = withParents(label)
    .map((id) => state.tasks.get(id))
    .findLast((task) => task?.redo);
  const target = state.tasks.get(sender?.redo ?? "");
  if (!sender || !target) return;
  const isPaired = target.listed && target.units.length === sender.units.length;
  const item = isPaired ? itemIn(label, sender.id) : undefined;
  state.usersWords.push({ text, event: state.events, about: { task: target.id, item } });
}

function dropOpenQuestion(attempt: Attempt): void {
  if (openQuestionOf(attempt)) attempt.exchanges?.pop();
}

function reply(attempt: Attempt, given: PersonsReply): void {
  const last = attempt.exchanges?.at(-1);
  if (!last) throw new Error("a question was answered before it was asked");
  last.reply = given;
}

function noteSeen(attempt: Attempt, saw?: Record<string, string>): void {
  if (saw) attempt.saw = Object.assign(attempt.saw ?? Object.create(null), saw);
}

function noteSaved(task: TaskState, path: string): void {
  task.saved ??= [];
  task.saved.push(path);
}

function attemptOf(state: RunState, place: StepRef): Attempt {
  const attempt = attemptAt(state, place);
  if (!attempt) throw new Error(`the task "${place.task}" has no attempt under way`);
  return attempt;
}

function turnOf(attempt: Attempt, ask: string): Turn {
  const turn = attempt.turns.findLast((each) => each.ask === ask);
  if (!turn) throw new Error("a tool was called before the model had replied");
  return turn;
}
