import { Failure, Halted } from "../control/control.ts";
import { asText } from "../graph/render.ts";
import { digest } from "../journal/digest.ts";
import type { Decision } from "../journal/events.ts";
import { waveKey } from "../journal/result.ts";
import type { Judge } from "../schedule/complete.ts";
import { background } from "../task/brief.ts";
import { versionOfJob } from "../task/end-job.ts";
import type { Flow, Job, Unit } from "../task/flow.ts";
import { attemptsOf, changedBy } from "../task/record.ts";
import { cut, fairShare, quote, sections, someOf } from "../text/quote.ts";
import { looseObjectOf, objectOf, TEXT, TEXTS, VERDICTS } from "../verify/answer-schemas.ts";
import { inParts, requestVerdicts } from "../verify/judge.ts";
import { localLabel, quoteSubmissions, toSubmission } from "../verify/submission.ts";
import { BARRIER_INSTRUCTIONS } from "./barrier-prompt.ts";
import { distil } from "./distillate.ts";
import { allowedFailureLines, failureLines, instructionsFor, listed, taskLine } from "./standing.ts";

const DECISION = {
  decisions: TEXTS,
  facts: TEXTS,
  rejected: TEXTS,
  reason: TEXT,
  goal_met: { type: "boolean" },
  next: { type: "string", enum: ["continue", "replan", "stop"] },
};
const SHAPE = {
  name: "barrier",
  schema: objectOf({ verdicts: VERDICTS.asked, ...DECISION }),
  accepts: looseObjectOf(
    { verdicts: VERDICTS.accepted, ...DECISION },
    { verdicts: [], decisions: [], facts: [], rejected: [], reason: "" },
  ),
};

const MOST_UPCOMING = 40;

/** The supervisor's part in one wave. */
export interface Barrier {
  judge: Judge;
  /** Once the wave's tasks have ended: adds its distillate to the briefing, and returns the decision that counts. */
  conclude(jobs: Job[]): Promise<Decision>;
}

export function openBarrier(flow: Flow, ids: string[]): Barrier {
  const { journal } = flow.run;
  const wave = waveKey(ids.map((id) => flow.prefix + id));
  const stored = () => journal.state.barriers.get(wave);
  const versionOfWave = (jobs: Job[]) => digest([flow.briefing?.goal, jobs.map((job) => [job.id, versionOfJob(job)])]);
  let failure: string | undefined;

  const judge: Judge = async (_, reports, jobs) => {
    const pending = jobs.flatMap(({ units }) => units).find(({ status }) => status === "pending");
    if (pending) throw new Halted("stopped", pending.reason ?? "its wave is not over");
    const after = versionOfWave(jobs);
    await inParts(reports.map(toSubmission), async (part) => {
      const earlier = stored()?.distillate === undefined ? (stored()?.decisions ?? []) : [];
      const prompt = sections(
        background(flow),
        earlier.length
          ? quote("already_kept_of_this_wave", distil(earlier, []))
          : needingNoVerdict(flow, jobs, reports),
        quoteSubmissions(part).text,
        standing(flow, ids),
      );
      const instructions = instructionsFor(flow, BARRIER_INSTRUCTIONS);
      const asked = await requestVerdicts<Decision>(flow, part, {
        role: "barrier",
        about: after,
        instructions,
        prompt,
        shape: SHAPE,
      });
      failure = asked.answer ? failure : asked.failure;
      const decision = asked.answer && !failure ? { wave, after, ...withoutVerdicts(asked.answer) } : undefined;
      journal.emit({ type: "judged", verdicts: asked.verdicts, ms: asked.ms, decision });
    });
  };

  async function conclude(jobs: Job[]): Promise<Decision> {
    const waiting = ids.map((id) => flow.settled.get(id)).find((settled) => settled?.status === "pending");
    if (waiting) throw new Halted("stopped", waiting.reason ?? "");
    // The supervisor has yet to see the wave as it ended if its last attempts left no report to judge.
    if (!failure && stored()?.decisions.at(-1)?.after !== versionOfWave(jobs)) await judge(flow, [], jobs);
    const { decisions = [], distillate } = stored() ?? {};
    const decision = decisions.at(-1);
    if (failure || !decision) throw new Failure(`the supervisor gave no decision: ${failure}`);

    const done = jobs.flatMap(({ units }) => units.filter(({ status }) => status === "done"));
    const files = changedBy(done.flatMap(attemptsOf).flat());
    const text = distillate ?? distil(decisions, files);
    if (distillate === undefined) journal.emit({ type: "distilled", wave, text });
    flow.briefing?.distillates.push(text);
    return decision;
  }

  return { judge, conclude };
}

const withoutVerdicts = ({ decisions, facts, rejected, next, goal_met, reason }: Decision) => ({
  decisions,
  facts,
  rejected,
  next,
  goal_met,
  reason,
});

/** Commands' outputs, and reports that passed in an earlier session. */
function needingNoVerdict({ program }: Flow, jobs: Job[], judged: Unit[]): string {
  const submitted = new Set(judged);
  const { shown: units, more } = someOf(
    jobs
      .flatMap((job) => job.units)
      .filter((unit) => !["failed", "passed_over", "objecting"].includes(unit.status) && !submitted.has(unit)),
  );
  const texts = units.map(({ latest }) => asText(latest?.attempt.output ?? ""));
  const limit = fairShare(texts, program.limits.context_chars, program.limits.context_chars * 10);
  return sections(
    ...units.map((unit, index) => quote("already_verified", cut(texts[index] ?? "", limit), { id: localLabel(unit) })),
    more,
  );
}

function standing(flow: Flow, ids: string[]): string {
  const { run, program, prefix, graph, settled } = flow;
  const upcoming = [...graph.tasks.values()].filter(({ id }) => !settled.has(id) && !ids.includes(id));
  const more = upcoming.length > MOST_UPCOMING ? [`and ${upcoming.length - MOST_UPCOMING} more`] : [];
  const replans = program.limits.replans - (run.journal.state.flows.get(prefix)?.replanned.length ?? 0);
  const failures = failureLines(flow, (id) => !flow.replacements.has(id));
  return sections(
    listed("failed_for_good", failures),
    failures.length > 0 &&
      "Whatever needs a failed task will be skipped, and the run will fail, unless a re-plan replaces it.",
    listed("failed_and_allowed_to", allowedFailureLines(flow)),
    listed("still_to_run", [...upcoming.slice(0, MOST_UPCOMING).map((task) => taskLine(task, 300)), ...more]) ||
      "No task is left to run.",
    `Re-plans left: ${Math.max(0, replans)}.`,
  );
}
