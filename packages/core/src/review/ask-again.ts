// What a follow-up changes after a person's yes is put to them again, before it lands.

import { asText } from "../graph/render.ts";
import type { Step } from "../graph/task.ts";
import { isApproval } from "../graph/traits.ts";
import { latestWithin, refusalsOf } from "../journal/attempts.ts";
import type { Attempt } from "../journal/state.ts";
import { isAfterWriter } from "../task/checkout.ts";
import type { Unit } from "../task/flow.ts";
import { attemptsOf } from "../task/record.ts";
import type { Run } from "../task/run.ts";
import { sections } from "../text/quote.ts";
import { runAdded } from "./added-task.ts";
import { ownJobs } from "./pick-reviewer.ts";
import type { Review } from "./request.ts";
import { isFollowUp, lastFix } from "./request.ts";

/** Returns why the changes may not land, if a person says no. With a comment, that is the next follow-up. */
export async function askAgain(review: Review): Promise<{ failure?: string; isFollowedUp?: true }> {
  const { run } = review.flow;
  const { state } = run.journal;
  const followedAt = state.reviews.find(isFollowUp)?.event;
  if (followedAt === undefined) return {};
  const changedAt = state.trees?.merges.findLast(({ task }) => state.tasks.get(task)?.by === "review")?.event ?? 0;
  if (changedAt < followedAt) return {};

  for (const { unit, step, attempt } of approvalsOfChanges(run)) {
    if (attempt.startEvent > changedAt) continue;
    const id = `${unit.job.id.replaceAll(/[[\]/]+/g, "-")}-again`;
    const prompt = sections(
      "Your follow-up has changed the work.",
      asText(lastFix(review)?.output ?? ""),
      attempt.basis.prompt,
    );
    const again = { ...step, prompt: [prompt] };
    const { status, reason } = await runAdded(unit.job.flow, id, again, `${changedAt} ${state.followUps.length}`);
    if (status === "done") continue;
    const [{ comment } = {}] = latestWithin(state, id).flatMap(refusalsOf);
    if (!comment) return { failure: `${id} failed: ${reason}` };
    run.journal.emit({ type: "followed_up", message: comment, toFix: true });
    return { isFollowedUp: true };
  }
  return {};
}

/** The approvals that were given after a writer's work, one for each task. Those under `then` are asked again anyway. */
function approvalsOfChanges(run: Run): { unit: Unit; step: Step; attempt: Attempt }[] {
  return ownJobs(run).flatMap((job) => {
    const { task, flow } = job;
    const unit = job.units.find(({ status }) => status === "done");
    const index = task.steps.findLastIndex(
      (step) => isApproval(flow.program.registry, step.specialist) && isAfterWriter(job, step),
    );
    const attempt = unit && attemptsOf(unit)[index]?.at(-1);
    return attempt && flow.result === undefined ? [{ unit, step: task.steps[index] as Step, attempt }] : [];
  });
}
