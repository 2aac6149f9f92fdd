import type { FileChange, Json } from "@wavework/sdk";
import { asText } from "../graph/render.ts";
import { digest } from "../journal/digest.ts";
import type { ReviewRound } from "../journal/state.ts";
import { gist } from "../model/quote.ts";
import { type Flow, finalTasks, scopeOf } from "../task/flow.ts";
import { readyChecks } from "../task/requirements.ts";
import { addedId, runAdded } from "./added-task.ts";
import { fixerFor, modelUnits, reviewerStep, reviserStep, servingReviewers, writerUnits } from "./review-cast.ts";
import { describeWork, fixPrompt, type Round, reviewPrompt, revisePrompt } from "./review-prompts.ts";
import { type Checklist, checkWorkspace } from "./workspace-checks.ts";

export interface Occasion {
  /** The run's result, at its end. Before that, there is none. */
  result?: Json;
  /** The result is to be reviewed too, and `revisable` says whether a fix may rewrite it. */
  always?: { revisable: boolean };
  /** A written reviewer is about to run, and will serve. */
  checksOnly?: boolean;
  /** The top-level checks of nested specs, which a fix must not break. */
  nestedChecks: Checklist[];
}

type Verdict = Pick<ReviewRound, "by" | "approved" | "findings">;

const BY_CHECK = "check";

/** Whether writers have changed files that no review has approved. */
export async function unreviewedChanges({ run }: Flow): Promise<FileChange[] | undefined> {
  const { changedAt, reviews } = run.journal.state;
  const last = reviews.findLast(({ by }) => by !== BY_CHECK);
  if (last ? last.approved && last.stamp > changedAt : !changedAt) return undefined;
  const changes = await run.workspace.diff();
  if (last && !last.approved) return changes;
  return changes.length && digest(changes) !== last?.diff ? changes : undefined;
}

/**
 * Checks, reviews and fixes until the work is approved or the fixes are spent, and gives why it is not approved.
 * Each pass starts from the journal's last round, so a resumed run goes on where it was.
 */
export async function review(flow: Flow, occasion: Occasion): Promise<{ failure?: string; revised?: Json }> {
  const { run, program } = flow;
  const { state } = run.journal;
  const rejections = () => state.reviews.filter(({ approved }) => !approved);
  const fixOf = (number: number) => state.tasks.get(addedId(flow, "fix", number));
  const lastFix = () =>
    rejections()
      .map((_, index) => fixOf(index + 1))
      .findLast((fix) => fix?.status === "done");
  const revised = () => (occasion.always?.revisable && !fixerFor(run) ? lastFix()?.output : undefined);
  const result = () => revised() ?? occasion.result;

  const describe = (findings?: string[]): Round => ({
    work: describeWork(occasion.always && !fixerFor(run) ? modelUnits(run) : writerUnits(run), {
      reports: Boolean(fixerFor(run)),
    }),
    result: occasion.always && asText(result() ?? ""),
    findings,
  });

  /** Gives why the round's findings cannot be mended, if they cannot. */
  async function fix(round: ReviewRound): Promise<string | undefined> {
    const number = rejections().length;
    const pardoned = state.reviews.slice(0, state.pardonedReviews).filter(({ approved }) => !approved).length;
    const made = rejections().filter(
      (_, index) => index + 1 >= pardoned && index + 1 < number && fixOf(index + 1),
    ).length;
    const what = round.by === BY_CHECK ? "" : "the review did not approve: ";
    const unmended = `${what}${gist(round.findings.map((finding) => finding.split("\n", 1)[0]).join("; "), 1500)}`;
    if (fixOf(number)?.status === "done") return undefined;
    // After a failed run, the user may have mended it by hand.
    if (
      number <= pardoned &&
      !fixOf(number) &&
      (round.by === BY_CHECK || round.diff !== digest(await run.workspace.diff()))
    )
      return undefined;
    if (made >= program.limits.fixes) return `${made ? `after ${made} of limits.fixes, ` : ""}${unmended}`;

    const fixer = fixerFor(run)?.(fixPrompt(describe(round.findings)));
    const reviser = occasion.always?.revisable &&
      round.by !== BY_CHECK && { flow, step: reviserStep(flow, revisePrompt(describe(round.findings))) };
    const mender = fixer ?? reviser;
    if (!mender) return unmended;
    const { status, reason } = await runAdded(mender.flow, addedId(flow, "fix", number), mender.step);
    return status === "done" ? undefined : `${unmended}; the fix failed: ${reason}`;
  }

  function checklists(): Checklist[] {
    const own = { program, checks: program.checks, scope: scopeOf(flow), output: result() };
    if (!lastFix() || !fixerFor(run)) return [own];
    const writers = writerUnits(run).filter(({ status }) => status === "done");
    const theirs = writers.map(({ job, scope, latest }) => ({
      program: job.flow.program,
      checks: job.task.checks,
      scope,
      output: latest?.attempt.output,
    }));
    return [own, ...theirs, ...occasion.nestedChecks];
  }

  async function judge(changes: FileChange[], subject: string): Promise<Verdict | { failure: string }> {
    const last = state.reviews.at(-1);
    const serving = servingReviewers(run, digest(changes), last?.stamp ?? 0).filter(
      ({ job }) => !occasion.always || finalTasks(flow).join() === job.id,
    );
    if (serving.length)
      return verdictFrom(
        serving.map(({ job }) => job.id).join(", "),
        serving.map(({ latest }) => latest?.attempt.output),
      );

    const id = addedId(
      flow,
      "review",
      state.reviews.filter(({ by }) => state.tasks.get(by)?.by === "review").length + 1,
    );
    const round = describe(last?.approved === false ? last.findings : undefined);
    if (round.findings && revised() === undefined) round.fix = asText(lastFix()?.output ?? "");
    const checks = readyChecks(program.checks, scopeOf(flow)).map(({ label }) => label);
    const step = reviewerStep(flow, reviewPrompt(round, { hasDiff: changes.length > 0, checks }));
    const { status, reason, output } = await runAdded(flow, id, step, subject);
    return status === "done" ? verdictFrom(id, [output]) : { failure: `the review could not be made: ${reason}` };
  }

  for (;;) {
    const last = state.reviews.at(-1);
    const failure = last && !last.approved ? await fix(last) : undefined;
    if (failure) return { failure };

    const findings = await checkWorkspace(run, checklists());
    if (!findings.length && occasion.checksOnly) return {};
    const unreviewed = await unreviewedChanges(flow);
    const changes = unreviewed ?? (findings.length || occasion.always ? await run.workspace.diff() : []);
    const diff = digest(changes);
    const about = occasion.always && digest(result() ?? null);
    const isApproved = !unreviewed && (!about || (last?.approved && last.result === about));
    if (!findings.length && isApproved) return { revised: revised() };

    const verdict = findings.length ? { by: BY_CHECK, approved: false, findings } : await judge(changes, diff);
    if ("failure" in verdict) return verdict;
    run.journal.emit({ type: "reviewed", diff, result: about, files: changes.map(({ path }) => path), ...verdict });
    if (verdict.approved) return { revised: revised() };
  }
}

function verdictFrom(by: string, outputs: (Json | undefined)[]): Verdict {
  const reviews = outputs as Partial<Verdict>[];
  const approved = reviews.every((each) => each.approved === true);
  const findings = reviews.flatMap((each) => each.findings ?? []);
  return {
    by,
    approved,
    findings: approved || findings.length ? findings : ["The reviewer withheld approval, and named no finding."],
  };
}
