import { allAttempts, isPartOf, labelOf } from "./attempts.ts";
import type { StoredEvent, TreeEvent } from "./events.ts";
import { dropQuestions, foldAttempt, foldCall } from "./fold-attempt.ts";
import { noteFollowUp, noteSentBack } from "./fold-rounds.ts";
import { addTask, endTask, listItems, reopenTask, schedule, taskOf } from "./fold-task.ts";
import { foldTrees, keepTreesInStep } from "./fold-trees.ts";
import { copyField } from "./lazy.ts";
import { foldSpending, loseOpenCalls, noSpending, usageIn } from "./spending.ts";
import type { EventOf, RunState } from "./state.ts";
import { addUsage, noUsage } from "./usage.ts";

/** The journal's format. A change that an older release would misread needs a new one, and a migration. */
export const FORMAT = 2;

/** The state before a run's first event. */
export const emptyState = (): RunState => ({
  run: "",
  format: FORMAT,
  name: "",
  spec: "",
  inputs: {},
  options: {},
  status: "running",
  touchedAt: 0,
  saves: [],
  sessions: [],
  events: 0,
  flows: new Map(),
  tasks: new Map(),
  dropped: new Map(),
  barriers: new Map(),
  asks: new Map(),
  checks: new Map(),
  checkSpans: [],
  reviews: [],
  reviewsBeforeResume: 0,
  rounds: [],
  followUps: [],
  usersWords: [],
  sentBackAt: 0,
  ...noSpending(),
  usageByRole: new Map(),
  estimated: false,
  scripted: new Map(),
  notices: new Set(),
  hiddenFromModels: new Set(),
  replaced: new Map(),
  lostSecrets: [],
});

/** Brings `state` up to date with one more event. Throws on an event that cannot follow the earlier ones. */
export function fold(state: RunState, event: StoredEvent): void {
  state.events++;
  apply(state, event);
  if (state.trees) keepTreesInStep(state, state.trees, event);
  const session = state.sessions.at(-1);
  if (!session) throw new Error("the run has not started");
  // `apply` and `undo` add to a journal between its sessions.
  if (!isAboutTrees(event)) session.endedAt = event.at;
  foldSpending(state, event);
  const usage = usageIn(event);
  if (!usage) return;
  addUsage(session.usage, usage);
  if ("role" in event && event.role) addUsage(getOrAdd(state.usageByRole, event.role, noUsage), usage);
  if ("task" in event && typeof event.task === "string") addUsage(taskOf(state, event.task).usage, usage);
}

const ABOUT_TREES = new Set<StoredEvent["type"]>([
  "trees_set",
  "merged",
  "work_withdrawn",
  "branch_made",
  "landing_blocked",
  "landing_started",
  "landed",
  "reverted",
  "undone",
  "restored",
]);

const isAboutTrees = (event: StoredEvent): event is TreeEvent & StoredEvent => ABOUT_TREES.has(event.type);

/** The return value has no meaning: `return` only ends a case. */
function apply(state: RunState, event: StoredEvent): unknown {
  switch (event.type) {
    case "run_started":
      return startRun(state, event);
    case "run_resumed":
      return resumeRun(state, event);
    case "run_ended":
      return endRun(state, event);
    case "tasks_reopened":
      return event.tasks.map((id) => reopenTask(state, id));
    case "workspace_edited":
      return noteEdits(state, event);
    case "scheduled":
      return schedule(state, event);
    case "wave_started":
      flowOf(state, event.scope).waveStarts[event.wave] = event.at;
      return;
    case "task_added":
      return addTask(state, event.task);
    case "items_listed":
      return listItems(state, event);
    case "sent_back":
      return noteSentBack(state, event);
    case "followed_up":
      return noteFollowUp(state, event);
    case "item_kept":
      return noteKeptItem(state, event);
    case "task_ended":
      return endTask(state, event);
    case "call_ended":
      return noteReply(state, event);
    case "unanswered":
      state.unanswered ??= event.reason;
      break;
    case "outage":
      state.outage ??= event.reason;
      return;
    case "call_started":
    case "call_failed":
    case "spent":
      return;
    case "checked": {
      const { task, key, check, pass, reason, broken, ms, onBase } = event;
      if (task !== undefined) return foldAttempt(state, { ...event, task });
      if (ms) state.checkSpans.push([event.at - ms, event.at]);
      return state.checks.set(key, { check, pass, reason, broken, ms, onBase });
    }
    case "judged":
      return noteVerdicts(state, event);
    case "distilled":
      return state.barriers.set(event.wave, {
        decisions: state.barriers.get(event.wave)?.decisions ?? [],
        distillate: event.text,
      });
    case "reviewed": {
      const { type: _, ...round } = event;
      return state.reviews.push({ ...round, event: state.events });
    }
    case "synthesized":
      flowOf(state, event.scope).synthesis = { after: event.after, text: event.text };
      return;
    case "notice":
      if (event.secret) state.hiddenFromModels.add(event.secret);
      return state.notices.add(event.text);
    default:
      return isAboutTrees(event) ? foldTrees(state, event) : foldAttempt(state, event);
  }
}

function flowOf(state: RunState, scope: string) {
  const flow = state.flows.get(scope);
  if (!flow) throw new Error(`nothing is scheduled under "${scope}"`);
  return flow;
}

function startSession(state: RunState, at: number): void {
  state.sessions.push({ startedAt: at, endedAt: at, usage: noUsage() });
}

function startRun(state: RunState, event: EventOf<"run_started">): void {
  const { run, format, name, spec, goal, secretVariables, inputs, options } = event;
  Object.assign(state, { run, format, name, spec, goal, secretVariables, inputs, options });
  startSession(state, event.at);
}

/** Lets whatever failed be tried again, and keeps all other work. */
function resumeRun(state: RunState, event: EventOf<"run_resumed">): void {
  // Replaying the supervisor's and the judge's replies would only lead to the same failure.
  if (state.status === "failed" || event.reopened.length) state.asks.clear();
  if (state.status === "failed") state.reviewsBeforeResume = state.reviews.length;
  if (state.status !== "running" && state.status !== "done") forgetChecks(state);
  for (const task of state.tasks.values()) {
    task.kept = false;
    if (task.roundsBegun && state.status === "done") task.roundsBegun = 0;
    if (task.status === "running") task.status = "pending";
  }
  loseOpenCalls(state);
  if (state.format1Changes && event.format === undefined) state.format1Changes.files = undefined;
  for (const id of event.reopened) reopenTask(state, id);
  Object.assign(state, {
    format: event.format ?? 1,
    inputs: event.inputs ?? state.inputs,
    options: event.options,
    status: "running",
    outage: undefined,
    unanswered: undefined,
    reason: undefined,
    output: undefined,
  });
  startSession(state, event.at);
}

/** The user may have changed what the checks look at. A pass on one of the run's own trees stands. */
function forgetChecks({ checks, trees }: RunState): void {
  for (const [key, { pass }] of checks) if (!trees || !pass) checks.delete(key);
}

function endRun(state: RunState, event: EventOf<"run_ended">): void {
  const { status, reason, byTask, changes } = event;
  copyField(state, event, "output");
  Object.assign(state, { status, reason, byTask });
  if (state.format1Changes && state.format === 1) state.format1Changes.files = changes?.map(([path]) => path);
}

/** In format 1, an edit to a file that the run changed needs a new review, and voids the approvals of unfinished attempts. */
function noteEdits(state: RunState, { edited }: EventOf<"workspace_edited">): void {
  state.touchedAt = state.events;
  if (!edited.length || !state.format1Changes) return;
  state.format1Changes.changedAt = state.events;
  for (const [, attempt] of allAttempts(state)) {
    if (!attempt.endedAt) attempt.exchanges = undefined;
  }
}

function noteReply(state: RunState, event: EventOf<"call_ended">): void {
  if (event.reply.sources) state.hasSources = true;
  if (event.estimated) state.estimated = true;
  if (event.scripted) getOrAdd(state.scripted, event.scripted.list, (): string[] => []).push(event.scripted.entry);
  if (!isDiscarded(event)) foldCall(state, event);
}

/** Format 1 marked a discarded reply with a suffix on the conversation's key. */
const isDiscarded = ({ discarded, ask }: EventOf<"call_ended">): boolean => discarded ?? ask.endsWith("~spoiled");

function noteVerdicts(state: RunState, { verdicts, decision, at, ms }: EventOf<"judged">): void {
  for (const verdict of verdicts) foldAttempt(state, { type: "verdict", at, ms, ...verdict });
  if (!decision) return;
  const before = state.barriers.get(decision.wave);
  // A distillate closes a barrier, so a decision that follows one starts the barrier afresh.
  const earlier = before && before.distillate === undefined ? before.decisions : [];
  state.barriers.set(decision.wave, { decisions: [...earlier, decision] });
}

function getOrAdd<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  const value = map.get(key) ?? make();
  map.set(key, value);
  return value;
}

function noteKeptItem(state: RunState, { task, item, reason, about }: EventOf<"item_kept">): void {
  taskOf(state, task).choice = { item, reason, about };
  dropQuestions(state, (label) => isPartOf(task, label) && !isPartOf(labelOf({ task, item }), label));
}
