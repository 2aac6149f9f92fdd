// Scoring one result by `expect`. No worker hears of it, and nothing is tried again because of it.

import type { Json, Verdict } from "@wavework/sdk";
import type { Checkout } from "../checkout/checkout.ts";
import { Failure } from "../control/control.ts";
import type { Program } from "../graph/program.ts";
import { asText, references, render } from "../graph/render.ts";
import type { CheckUse, Expectation, Scope } from "../graph/task.ts";
import { redactForModel } from "../model/redact-for-model.ts";
import { type Consultation, consult, overseerTier } from "../task/consult.ts";
import type { Flow } from "../task/flow.ts";
import { readyChecks } from "../task/requirements.ts";
import { diffSeenIn } from "../task/site.ts";
import { cutMiddle, fairShare, gist, quote, sections } from "../text/quote.ts";
import { runCheck, unlessMustWait } from "../verify/checks.ts";
import { SCORE_SHAPE, SCORING_INSTRUCTIONS } from "./judge-prompt.ts";

type Judged = Exclude<Expectation, CheckUse>;

/** Of the inputs and the diff. An answer is never cut. */
const CHARS = { each: 100_000, total: 200_000 };

export const checksIn = ({ expect }: Program): CheckUse[] =>
  expect.flatMap((entry) => ("criteria" in entry ? [] : entry));
export const judgesIn = ({ expect }: Program): Judged[] =>
  expect.flatMap((entry) => ("criteria" in entry ? entry : []));

/** It comes from the first spec as it is written, so `--tier` doesn't change it. */
export const tierOfJudge = (scorer: Program, { tier }: Judged): string => tier ?? overseerTier(scorer);

export interface Scoring {
  scorer: Program;
  scope: Scope;
  output: Json;
}

/** The first verdict against a result, or else a pass. Checks go first, because a judge costs money. */
export async function scoreResult(flow: Flow, scoring: Scoring): Promise<Verdict> {
  const { checkouts } = flow.run;
  const failed = await (checkouts
    ? checkouts.inClean((open) => firstFailedCheck(flow, scoring, open))
    : firstFailedCheck(flow, scoring));
  if (failed) return failed;
  for (const entry of judgesIn(scoring.scorer)) {
    const verdict = await judge(flow, entry, scoring);
    if (!verdict.pass) return verdict;
  }
  return { pass: true, reason: "" };
}

const LEFT_SANDBOX = { pass: false, broken: true, reason: "a check of expect tried to leave the sandbox" };

async function firstFailedCheck(
  flow: Flow,
  { scorer, scope, output }: Scoring,
  open?: () => Promise<Checkout>,
): Promise<Verdict | undefined> {
  for (const check of readyChecks(checksIn(scorer), scope, flow.run.journal)) {
    const checkout = scorer.registry.checks.get(check.name)?.needsReport ? undefined : await open?.();
    const verdict = await runCheck(flow, check, { program: scorer, output, checkout }).catch(unlessMustWait);
    if (!verdict?.pass) return verdict ?? LEFT_SANDBOX;
  }
  return undefined;
}

/** A verdict that doesn't come is broken, and so never a pass. */
async function judge(flow: Flow, entry: Judged, scoring: Scoring): Promise<Verdict> {
  const { journal, host } = flow.run;
  const { scorer, scope, output } = scoring;
  const criteria = render(entry.criteria, scope);
  const key = journal.digest(["expect", criteria, entry.tier, output]);
  const quoted = quote("criteria", criteria);
  const startedAt = Date.now();
  let verdict: Verdict;
  try {
    const answer = await askJudge(flow, key, {
      route: await host.routes.to(scorer, tierOfJudge(scorer, entry)),
      instructions: SCORING_INSTRUCTIONS,
      prompt: sections(quoted, await workOf(flow, scoring)),
      steady: references(entry.criteria).length ? undefined : quoted,
      shape: SCORE_SHAPE,
    });
    const { pass, reason } = answer as { pass: boolean; reason: string };
    verdict = { pass, reason: pass ? reason : `the judge said: ${reason}` };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    verdict = { pass: false, broken: true, reason: `the judge gave no verdict: ${error.message}` };
  }
  journal.emit({
    type: "checked",
    key,
    check: `judge: ${gist(criteria, 120)}`,
    ms: Date.now() - startedAt,
    ...verdict,
  });
  return verdict;
}

/** A reply from an earlier session serves again. If that was unusable, the judge is asked afresh. */
async function askJudge(flow: Flow, key: string, question: Omit<Consultation, "role" | "about">): Promise<Json> {
  for (let time = 1; ; time++) {
    const about = `${key}-${time}`;
    const isFromEarlier = flow.run.journal.state.asks.has(`expect:${about}`);
    try {
      return await consult(flow, { ...question, role: "expect", about });
    } catch (error) {
      if (!(error instanceof Failure && isFromEarlier)) throw error;
    }
  }
}

/** The judge is not shown the variant's prompts, so that it scores every variant alike. */
async function workOf(flow: Flow, { scope, output }: Scoring): Promise<string> {
  // Before any cut, which might fall inside a secret.
  const redacted = (value: Json) => redactForModel(flow.run, asText(value));
  const inputs = Object.entries(scope.inputs).map(([name, value]) => ({ name, text: redacted(value) }));
  const diff = redacted((await diffSeenIn(flow)).changes.map(({ patch }) => patch).join(""));
  const limit = fairShare([diff, ...inputs.map(({ text }) => text)], CHARS.each, CHARS.total);
  return sections(
    ...inputs.map(({ name, text }) => quote("input", cutMiddle(text, limit), { name })),
    quote("answer", asText(output)),
    diff && quote("diff", cutMiddle(diff, limit)),
  );
}
