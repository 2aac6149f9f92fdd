// What the findings mean, as plain sentences for every view.
import { stringify } from "yaml";
import { printable } from "../../diagnostics/printable.ts";
import type { Choice, Findings, Shortfall, Unproven, VariantFindings } from "../../evaluation/statistics/findings.ts";
import { counted, grouped, listed, percent } from "../format.ts";
import { line } from "../terminal.ts";
import { hasSeveralSpecs, hundredths, nameOf, rateText, recommendedOf } from "./choices.ts";

function shortfallSentence(findings: Findings, { kind, variant }: Shortfall): string {
  const name = nameOf(findings, variant);
  if (kind === "below_min_pass") {
    return `${name} passes ${rateText(variant.rate ?? 0)}, below the ${hundredths(findings.minPass ?? 0)}% of --min-pass.`;
  }
  const { difference = 0, cases = 0 } = variant.againstBaseline ?? {};
  const points = (-100 * difference).toFixed(1);
  return `${name} is worse than the baseline: ${points} points lower on the ${counted(cases, "case")} that both scored.`;
}

/** Why the evaluation fails. */
export const shortfallSentences = (findings: Findings): string[] =>
  findings.shortfalls.map((shortfall) => shortfallSentence(findings, shortfall));

function variantRemarks({ unscored, flaky, againstBaseline, total, checks }: VariantFindings): string[] {
  const remarks: string[] = [];
  if (unscored) remarks.push(`${counted(unscored, "case")} unscored`);
  if (flaky.length) {
    const numbers = flaky.map((index) => String(index + 1));
    remarks.push(`${counted(flaky.length, "flaky case")} (${listed(numbers, 5)})`);
  }
  if (againstBaseline && againstBaseline.cases < total) {
    remarks.push(`the baseline scored ${grouped(againstBaseline.cases)} of its ${counted(total, "case")}`);
  }
  const notRight = checks ? checks.acceptedWrong + checks.rejected : 0;
  if (checks && notRight) {
    const share = percent(checks.acceptedWrong, notRight);
    remarks.push(
      `the spec's checks passed ${counted(checks.acceptedWrong, "wrong first answer")}, ` +
        `${share} of the ${grouped(notRight)} that were wrong or rejected`,
    );
  }
  return remarks;
}

/** What to know about each variant's figures. */
export const noteSentences = (findings: Findings): string[] =>
  findings.variants.flatMap((variant) => {
    const remarks = variantRemarks(variant);
    return remarks.length ? [`${nameOf(findings, variant)}: ${remarks.join("; ")}.`] : [];
  });

/** What a choice saves against the variant that passes most, if it is at least a hundredth. */
function savingSentence(findings: Findings, { costPerCaseUsd }: Choice): string[] {
  const best = findings.variants.reduce((a, b) => ((b.rate ?? 0) > (a.rate ?? 0) ? b : a));
  const [ours, theirs] = [costPerCaseUsd ?? 0, best.costPerCaseUsd ?? 0];
  if (ours >= 0.99 * theirs) return [];
  return [`It costs ${percent(ours, theirs)} of what ${nameOf(findings, best)} does.`];
}

/** The recommendation, or why there is none. The first sentence can stand alone. */
export function adviceSentences(findings: Findings): string[] {
  const { advice, margin } = findings;
  const name = (choice: Choice) => nameOf(findings, choice);
  const points = `${hundredths(margin)} point${hundredths(margin) === 1 ? "" : "s"}`;
  const within = `with 95% confidence, within ${points} of every other variant`;
  const mightDo = (claim: string) => (unproven: Unproven) =>
    `${name(unproven.choice)} ${claim}: about ${grouped(unproven.cases)} cases like these would tell.`;
  switch (advice.kind) {
    case "one_tier":
      return [];
    case "unscored":
      return ["No recommendation.", `No case was scored for ${name(advice.choice)}.`];
    case "unknown_price":
      return [
        "No recommendation.",
        `The cost of ${name(advice.choice)} is unknown, so the cheapest choice is too. Give its tier a price.`,
      ];
    case "cant_tell":
      return [
        "Can't tell which tier to use.",
        `No choice is, ${within}.`,
        ...advice.unproven.map(mightDo("might be")),
        ...(advice.unproven.length ? [] : ["Try a wider --margin."]),
      ];
    case "recommended":
      return [
        `Use ${name(advice.choice)}.`,
        `It is the cheapest choice that is, ${within}.`,
        ...savingSentence(findings, advice.choice),
        ...advice.unproven.map(mightDo("is cheaper and might do")),
      ];
  }
}

/** The recommendation as a line of YAML, and the words that lead up to it. */
export function lineToPaste(findings: Findings): { lead: string; yaml: string } | undefined {
  const choice = recommendedOf(findings);
  if (!choice?.tier) return undefined;
  const value = choice.tier.length > 1 ? choice.tier : choice.tier[0];
  const text = stringify(value, {
    collectionStyle: "flow",
    flowCollectionPadding: false,
    lineWidth: 0,
    blockQuote: false,
  });
  const where = hasSeveralSpecs(findings) ? line(choice.spec, 120) : "the spec";
  return { lead: `Put this on each task of ${where} that calls a model:`, yaml: `tier: ${printable(text).trim()}` };
}
