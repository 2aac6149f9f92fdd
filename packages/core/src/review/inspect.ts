// What stands between a spec's last task and its result: its checks and, for the whole run, the review.

import type { Json } from "@wavework/sdk";
import { asText } from "../graph/render.ts";
import type { Step } from "../graph/task.ts";
import { isApproval } from "../graph/traits.ts";
import { quoteFinalReports } from "../supervisor/synthesis.ts";
import { type Flow, finalTasks, versionOfFlow } from "../task/flow.ts";
import type { Run } from "../task/run.ts";
import { bullets, sections } from "../text/quote.ts";
import type { Inspected } from "../verify/inspection.ts";
import { checkInWorkspace } from "../verify/workspace-checks.ts";
import { finalCheck, ownChecks } from "./final-check.ts";
import type { RunChecks } from "./request.ts";
import { BY_CHECK } from "./request.ts";
import { reviewWork } from "./rounds.ts";

/** A nested spec's own checks. `land` is for one that leaves the sandbox. */
export async function inspectNested(
  flow: Flow,
  output: Json,
  checks: RunChecks,
  land?: () => Promise<void>,
): Promise<Inspected> {
  const own = ownChecks(flow, output);
  checks.nested.set(flow.prefix, { ...own, flow });
  const { failures } = flow.run.journal.state.trees
    ? await (await import("../verify/tree-checks.ts")).checkTree(flow, [own], { land })
    : await checkInWorkspace(flow, own, versionOfFlow(flow));
  return { failure: failures.join("; ") || undefined };
}

/** `always` says that the result is reviewed too. */
export async function inspectRun(flow: Flow, output: Json, always: boolean, checks: RunChecks): Promise<Inspected> {
  const willSynthesize = Boolean(flow.briefing && !flow.program.output);
  const reviewed = await reviewWork(flow, {
    result: willSynthesize ? quoteFinalReports(flow) : output,
    provisional: willSynthesize,
    always: always ? { revisable: willSynthesize || isPlainText(flow, output) } : undefined,
    checks,
  });
  if (!willSynthesize) return reviewed;
  return {
    failure: reviewed.failure,
    review: describeReview(flow.run),
    checkSynthesis: async (text) => (await finalCheck(flow, text, checks)).failures.join("; ") || undefined,
  };
}

/** A rewritten result must not be at odds with a template, a schema, a saved file, or what verified or approved it. */
function isPlainText(flow: Flow, output: Json): boolean {
  const tasks = finalTasks(flow).flatMap((id) => flow.graph.tasks.get(id) ?? []);
  const asksPerson = ({ specialist }: Step) => isApproval(flow.program.registry, specialist);
  const isBound = tasks.some(
    ({ save, checks, doneWhen, steps }) => save || checks.length || doneWhen || asksPerson(steps.at(-1) as Step),
  );
  return typeof output === "string" && !flow.program.output && !isBound;
}

/** What a synthesis is told of the review. */
function describeReview({ journal: { state } }: Run): string | undefined {
  const last = state.reviews.at(-1);
  const fixes = [...state.tasks.values()].filter(
    ({ by, id, status }) => by === "review" && id.startsWith("fix-") && status === "done",
  );
  const passed = new Set(
    [...state.checks.values()].flatMap(({ pass, check, onBase }) => (pass && !onBase ? [check] : [])),
  );
  return (
    last &&
    sections(
      ...fixes.map(
        ({ output }) => `After a review, this correction was made. It overrides the reports:\n${asText(output ?? "")}`,
      ),
      last.by === BY_CHECK
        ? "The work failed one of the user's checks, so no reviewer has judged it as it now is."
        : `An independent review ${last.approved ? "approved" : "did not approve"} the work.`,
      !last.approved &&
        last.files.length > 0 &&
        "The changes are kept, and are not in the user's files. `wavework show --diff` prints them, and `wavework apply` lands them as they are.",
      last.approved && passed.size > 0 && `These checks pass:\n${bullets([...passed])}`,
      last.files.length > 0 && `Files changed:\n${bullets(last.files.slice(0, 100))}`,
    )
  );
}
