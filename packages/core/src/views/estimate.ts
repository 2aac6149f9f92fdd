import type { CacheAdvice } from "../host/forecast/cache-advice.ts";
import type { Estimate } from "../host/forecast/estimate.ts";
import { REPORT_TOKENS } from "../host/forecast/unknown.ts";
import { cost, counted, grouped, listed } from "./format.ts";
import { line } from "./terminal.ts";

const MOST_LINES = 10;

/** The number of calls and their cost, what is left open, and what another order of a prompt would save. */
export function estimateText(estimate: Estimate): string {
  const { open, missingInputs, unmatched, unsized, uncounted, caching, lapse } = estimate;
  const isWaitingForInputs = open.some(({ reason }) => reason.includes("inputs.")) && missingInputs.length > 0;
  return [
    `${describeCalls(estimate)}.${describeCost(estimate)}`,
    ...(open.length ? ["Only the run can tell the rest:"] : []),
    ...firstFew(open.map(({ reason }) => `  ${line(reason, 200)}`)),
    ...(isWaitingForInputs ? [`To count more of it, give ${line(listed(missingInputs))} with -i or -f.`] : []),
    ...firstFew(unmatched.map((text) => line(text, 200))),
    ...firstFew(unsized.map((name) => line(`${name} is given a command's output, whose size is unknown.`, 200))),
    ...firstFew(
      uncounted.map(({ task, reason }) => line(`${task} has an attachment that is not counted: ${reason}`, 200)),
    ),
    ...(lapse ? [`note: ${lapse}`] : []),
    ...firstFew(caching.map(describeAdvice)),
  ].join("\n");
}

const firstFew = (lines: string[]): string[] =>
  lines.length > MOST_LINES
    ? [...lines.slice(0, MOST_LINES), `  and ${grouped(lines.length - MOST_LINES)} more`]
    : lines;

function describeCalls({ calls, open, reviewed }: Estimate): string {
  if (!calls && open.some((each) => each.calls !== "fewer")) return "The model calls cannot be counted yet";
  const allAre = (way: string) => open.every((each) => each.calls === way);
  const bound = allAre("more") ? "At least " : allAre("fewer") ? "At most " : "About ";
  const review = reviewed ? ", the review included" : "";
  return `${open.length ? bound : ""}${counted(calls, "model call")}${review}, with no retry`;
}

function describeCost({ calls, cost_usd, unsized, uncounted, batchApi }: Estimate): string {
  if (!calls) return "";
  if (cost_usd === null) return " The cost is unknown, because a tier has no price.";
  const where = batchApi ? " at a batch service's half price," : "";
  return ` ${unsized.length || uncounted.length ? "At least" : "Roughly"} $${Number(cost_usd.toPrecision(2))} for those${where} before caching, if each reply is ${REPORT_TOKENS} tokens.`;
}

function describeAdvice({ task, shared, varying, calls, tokens, saved_usd }: CacheAdvice): string {
  const what = shared ? `{${shared}}` : "a long text";
  const each = varying.startsWith("inputs.") ? "row of a batch" : "item";
  const who = calls ? `its ${counted(calls, "call")}` : `every ${each}`;
  const money = saved_usd ? `, and save about ${cost(saved_usd)}` : "";
  const gain = `about ${counted(tokens, "token")} from the cache${money}${calls ? "" : `, for each ${each} after the first`}`;
  return line(
    `${task}: ${what} is the same for ${who}, but comes after {${varying}}, so it cannot be cached. Moving it first would read ${gain}.`,
    600,
  );
}
