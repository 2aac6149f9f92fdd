import type { Json, Verdict } from "@wavework/sdk";
import type { Shape } from "../agent/final-reply.ts";
import { Failure } from "../control/control.ts";
import { versionOf } from "../journal/attempts.ts";
import { digest } from "../journal/digest.ts";
import type { EventOf } from "../journal/state.ts";
import { type Consultation, consult } from "../task/consult.ts";
import type { Flow, Unit } from "../task/flow.ts";
import { looseObjectOf, objectOf, VERDICTS } from "./answer-schemas.ts";
import { JUDGE_INSTRUCTIONS } from "./judge-prompt.ts";
import type { Submission } from "./submission.ts";
import { quoteSubmissions, sizesAmong, toSubmission } from "./submission.ts";

/** What one call is asked to take in. A single report is never cut, however long. */
const PART = { chars: 240_000, reports: 200 };

interface Answer {
  verdicts: { task: string; pass: boolean; reason: string }[];
}

const SHAPE = {
  name: "verdicts",
  schema: objectOf({ verdicts: VERDICTS.asked }),
  accepts: looseObjectOf({ verdicts: VERDICTS.accepted }),
};

/** The judge of a run with no supervisor. */
export async function judgeReports(flow: Flow, reports: Unit[]): Promise<void> {
  const unjudged = flow.run.reuse ? await flow.run.reuse.applyVerdicts(flow, reports) : reports;
  if (!unjudged.length) return;
  await inParts(unjudged.map(toSubmission), async (part) => {
    const { text: prompt, steady } = quoteSubmissions(part);
    const { verdicts, ms } = await requestVerdicts(flow, part, {
      role: "verdicts",
      instructions: JUDGE_INSTRUCTIONS,
      prompt,
      steady,
      shape: SHAPE,
    });
    flow.run.journal.emit({ type: "judged", verdicts, ms });
  });
}

/** As few parts as will fit, in order. `before` is the entry ahead of `each` in its part. */
export function splitIntoParts<Each>(all: Each[], charsOf: (each: Each, before?: Each) => number): Each[][] {
  const parts: Each[][] = [[]];
  let chars = 0;
  for (const each of all) {
    const count = parts.at(-1)?.length ?? 0;
    chars += charsOf(each, parts.at(-1)?.at(-1));
    if (count && (chars > PART.chars || count === PART.reports)) {
      parts.push([]);
      chars = charsOf(each);
    }
    parts.at(-1)?.push(each);
  }
  return parts;
}

/** Calls `use` on each part. One that the model finds too large is halved. */
export async function inParts(submissions: Submission[], use: (part: Submission[]) => Promise<void>): Promise<void> {
  const parts = splitIntoParts(submissions, sizesAmong(submissions));
  for (let part = parts.shift(); part; part = parts.shift()) {
    try {
      await use(part);
    } catch (error) {
      if (!(error instanceof Failure && error.kind === "too_large")) throw error;
      parts.unshift(part.slice(0, part.length >> 1), part.slice(part.length >> 1));
    }
  }
}

/** Asks for a verdict on each submission. One that doesn't come, for whatever reason, is broken and so never a pass. */
export async function requestVerdicts<More>(
  flow: Flow,
  part: Submission[],
  question: Omit<Consultation, "about"> & { shape: Shape; about?: string },
): Promise<{ verdicts: EventOf<"judged">["verdicts"]; ms: number; answer?: More; failure?: string }> {
  const startedAt = Date.now();
  let answer: (Answer & More) | undefined;
  let failure: string | undefined;
  const named = (id: string) => {
    const all = answer?.verdicts ?? [];
    const exact = all.filter(({ task }) => task === id);
    const isOthers = (task: string) => part.some((other) => other.id === task);
    return exact.length
      ? exact
      : all.filter(({ task }) => task.trim().toLowerCase() === id.toLowerCase() && !isOthers(task));
  };
  const vet = (value: Json) => {
    answer = value as unknown as Answer & More;
    return part.flatMap(({ id }) => (named(id).length ? [] : [`it has no verdict for "${id}"`]));
  };
  try {
    const about = digest([
      question.about,
      part.map(({ unit, criteria }) => [versionOf(unit.latest?.attempt), criteria]),
    ]);
    await consult(flow, { ...question, about, shape: { ...question.shape, vet } });
  } catch (error) {
    if (!(error instanceof Failure) || (error.kind === "too_large" && part.length > 1)) throw error;
    failure = error.message;
  }

  const verdicts = part.map(({ unit, id, criteria }) => {
    const given = named(id);
    const decisive = given.find(({ pass }) => !pass) ?? given[0];
    const verdict: Verdict = decisive
      ? { pass: decisive.pass, reason: decisive.pass ? decisive.reason : `done_when was not met: ${decisive.reason}` }
      : { pass: false, broken: true, reason: `it could not be verified: ${failure}` };
    return { ...(unit.latest?.place ?? unit.ref), ...verdict, criteria };
  });
  return { verdicts, ms: Date.now() - startedAt, answer, failure };
}
