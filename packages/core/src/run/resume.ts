import type { Json, StoredOptions } from "@wavework/sdk";
import { compilePlan } from "../compile/compile-plan.ts";
import { Refusal, refuse } from "../diagnostics/diagnostic.ts";
import type { Program } from "../graph/program.ts";
import { refuseAny } from "../host/preflight.ts";
import { allAttempts, attemptAt, labelOf, openApprovals } from "../journal/attempts.ts";
import type { EventBody } from "../journal/events.ts";
import { FORMAT } from "../journal/fold.ts";
import type { RunState, TaskState } from "../journal/state.ts";
import type { SecretChange } from "../secrets/references.ts";
import { resolveInputs } from "../spec/inputs.ts";

export interface Answers {
  approve?: string[];
  reject?: string[];
}

/** The events with which a stored run goes on. Refuses an answer to a question that nobody asked. */
export function resumption(
  state: RunState,
  options: StoredOptions,
  { approve = [], reject = [] }: Answers = {},
): EventBody[] {
  const open = approve.length || reject.length ? openApprovals(state) : [];
  const answers = [...approve.map((id) => ({ id, approved: true })), ...reject.map((id) => ({ id, approved: false }))];
  const both = approve.find((id) => reject.includes(id));
  if (both) refuse(`"${both}" cannot be both approved and rejected`);
  const answered = answers.flatMap(({ id, approved }): EventBody[] => {
    const named = open.filter((place) => place.task === id || labelOf(place) === id);
    if (!named.length) {
      const rejected = state.tasks.get(id)?.status === "failed" && "it has failed; `wavework resume` asks again";
      refuse(
        `"${id}" is not waiting for approval`,
        rejected || (open.length ? `waiting: ${open.map(labelOf).join(", ")}` : "no task of this run is"),
      );
    }
    return named.map(({ task, item, step }) => ({ type: "approval_answered", task, item, step, approved }));
  });
  // A question may have been asked because of a failure, and running that again would void the answer.
  return [
    { type: "run_resumed", format: FORMAT, options, reopened: answers.length ? [] : toReopen(state) },
    ...answered,
  ];
}

/**
 * The tasks that get their retries back. A failure under a supervisor is the supervisor's to deal
 * with, unless the run has failed with it still standing.
 */
function toReopen(state: RunState): string[] {
  const left = new Set<string>();
  for (const [scope, { plan, waves }] of state.flows) {
    const dealtWith = !plan
      ? []
      : state.status === "failed"
        ? plan.flatMap(({ replaces }) => replaces.map((id) => scope + id))
        : waves.flat();
    for (const id of dealtWith) left.add(id);
  }
  const hasFailed = ({ status, failedItems, units }: TaskState) => {
    const wasRejected = units.some(({ steps }) => steps.at(-1)?.attempts.at(-1)?.approval?.approved === false);
    return (status === "failed" || Boolean(failedItems)) && (!wasRejected || state.status === "failed");
  };
  return [...state.tasks.values()].flatMap((task) => (hasFailed(task) && !left.has(task.id) ? [task.id] : []));
}

/** Refuses a secret that stored data needs and that cannot be put back. */
export function refuseLostSecrets(lost: SecretChange[]): void {
  refuseAny(
    lost.map(({ name, change }) => ({
      message: `the stored work holds the secret ${name}, which is ${change === "unset" ? "not set now" : "not what it was"}`,
      fix: "secrets are not stored: set it again, or start afresh",
    })),
  );
}

/** The lost secrets that a run cannot go on without. A task whose secret has only changed is simply done again. */
export function secretsNeeded(state: RunState): SecretChange[] {
  const inWork = [...allAttempts(state)].flatMap(([place, attempt]) =>
    attempt.lostSecrets && attempt === attemptAt(state, place) && attempt.failed === undefined
      ? attempt.lostSecrets
      : [],
  );
  return [...state.lostSecrets, ...inWork.filter(({ change }) => change === "unset")];
}

/** The stored inputs, as the spec now declares them. Refuses a spec that the stored plan no longer fits. */
export function storedInputs(program: Program, state: RunState): Record<string, Json> {
  const { diagnostics } = compilePlan(program, (program.supervisor && state.flows.get("")?.plan) || []);
  if (diagnostics.length) {
    throw new Refusal(
      diagnostics.map(({ message }) => ({
        message: `in the run's plan, ${message}`,
        fix: "undo that edit to the spec, or start a new run",
      })),
    );
  }
  const [added] =
    Object.entries(program.inputs).find(([name, input]) => !(name in state.inputs) && input.default === undefined) ??
    [];
  if (added)
    refuse(
      `the spec now needs the input "${added}", which this run was not given`,
      "give it a default, or start a new run",
    );
  return resolveInputs(
    program.inputs,
    Object.fromEntries(Object.entries(state.inputs).filter(([name]) => name in program.inputs)),
  );
}
