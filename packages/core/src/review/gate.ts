import type { Json } from "@wavework/sdk";
import { Failure } from "../control/control.ts";
import { asText } from "../graph/render.ts";
import type { Step, Task } from "../graph/task.ts";
import { quoteFinalReports } from "../supervisor/synthesis.ts";
import { type Flow, finalTasks, type Job, type Run, scopeOf, versionOfFlow } from "../task/flow.ts";
import { bullets, sections } from "../text/quote.ts";
import type { Inspection } from "../verify/inspection.ts";
import { type Checklist, checkWorkspace } from "../verify/workspace-checks.ts";
import { mayServeAsReview } from "./pick-reviewer.ts";
import { type ReviewOccasion, unreviewedChanges } from "./request.ts";
import { reviewWork } from "./rounds.ts";

/** The places in a run where checks and review come first. */
export interface ReviewGate {
  admit: NonNullable<Run["admit"]>;
  /** For the end of the run. */
  inspectRun: Inspection;
  /** For the end of a nested spec, whose changes the run's own review covers. */
  inspectNested: Inspection;
}

export function createReviewGate(root: Flow, { always }: { always: boolean }): ReviewGate {
  const { run } = root;
  const nestedChecks: Checklist[] = [];
  const holders = new Set<{ writes: boolean; left: Promise<void> }>();
  let reviewing: Promise<unknown> = Promise.resolve();

  /** Writers, and steps that count on reviewed files, take turns: each waits for the earlier ones of the other kind. */
  async function enter(writes: boolean): Promise<() => void> {
    const others = [...holders].filter((holder) => holder.writes !== writes).map(({ left }) => left);
    let leave = () => {};
    const holder = {
      writes,
      left: new Promise<void>((resolve) => {
        leave = resolve;
      }),
    };
    holders.add(holder);
    await Promise.all(others);
    return () => {
      holders.delete(holder);
      leave();
    };
  }

  async function reviewFirst(occasion: Partial<ReviewOccasion>): Promise<() => void> {
    const leave = await enter(false);
    const turn = reviewing.then(async () =>
      (await unreviewedChanges(root)) ? reviewWork(root, { ...occasion, nestedChecks }) : undefined,
    );
    reviewing = turn.catch(() => {});
    try {
      const failure = (await turn)?.failure;
      if (failure) throw new Failure(`it did not run, because the changes before it were not accepted: ${failure}`);
      return leave;
    } catch (error) {
      leave();
      throw error;
    }
  }

  async function isFinalReviewer({ task, flow }: Job, step: Step): Promise<boolean> {
    if (!mayServeAsReview(task, step) || !root.program.checks.length || flow !== root) return false;
    const steps = [...flow.graph.tasks.values()].flatMap((other) =>
      flow.settled.has(other.id) || other === task ? [] : other.steps,
    );
    const equipment = await Promise.all(steps.map(({ specialist }) => run.equip(flow.program, specialist)));
    return !equipment.some(({ writer }) => writer) && !steps.some(({ specialist }) => specialist.type === "spec");
  }

  return {
    async admit(job, step, { writer }) {
      if (writer) return enter(true);
      if (step.unsandboxed || (step.specialist.type === "command" && !run.sandboxed)) return reviewFirst({});
      if (step.specialist.type === "approval") (await reviewFirst({}))();
      else if (await isFinalReviewer(job, step)) (await reviewFirst({ checksOnly: true }))();
      return undefined;
    },

    async inspectRun(flow, { output = null, failure }) {
      if (failure) return { failure };
      const { program, briefing, graph } = flow;
      const synthesizes = briefing && !program.output;
      const result = synthesizes ? quoteFinalReports(flow) : output;
      // A rewritten result must not be at odds with a template, a schema, a saved file or what verified it.
      const isPlain = ({ save, checks, doneWhen }: Partial<Task> = {}) => !save && !checks?.length && !doneWhen;
      const isText =
        !program.output && typeof output === "string" && finalTasks(flow).every((id) => isPlain(graph.tasks.get(id)));
      const provisional = Boolean(synthesizes);
      const ending = await reviewWork(flow, {
        result,
        provisional,
        always: always ? { revisable: provisional || isText } : undefined,
        nestedChecks,
      });
      if (!synthesizes) return ending;
      return {
        failure: ending.failure,
        review: account(run),
        checkSynthesis: (text) => whyFails(ownChecks(flow, text)),
      };
    },

    async inspectNested(flow, { output = null }) {
      nestedChecks.push(ownChecks(flow, output));
      return { failure: await whyFails(ownChecks(flow, output), versionOfFlow(flow)) };
    },
  };

  async function whyFails(list: Checklist, version?: string): Promise<string | undefined> {
    return (await checkWorkspace(run, [list], version)).failures.join("; ") || undefined;
  }
}

const ownChecks = (flow: Flow, output: Json): Checklist => ({
  program: flow.program,
  checks: flow.program.checks,
  scope: scopeOf(flow),
  output,
});

/** What a synthesis is told of the review. */
function account({ journal: { state } }: Run): string | undefined {
  const last = state.reviews.at(-1);
  const fixes = [...state.tasks.values()].filter(
    ({ by, id, status }) => by === "review" && id.startsWith("fix-") && status === "done",
  );
  const passed = new Set([...state.checks.values()].flatMap(({ pass, check }) => (pass ? [check] : [])));
  return (
    last &&
    sections(
      ...fixes.map(
        ({ output }) => `After a review, this correction was made. It overrides the reports:\n${asText(output ?? "")}`,
      ),
      `An independent review ${last.approved ? "approved" : "did not approve"} the work.`,
      last.approved && passed.size > 0 && `These checks pass:\n${bullets([...passed])}`,
      last.files.length > 0 && `Files changed:\n${bullets(last.files.slice(0, 100))}`,
    )
  );
}
