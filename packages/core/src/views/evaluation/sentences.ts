// What the findings mean, as plain sentences for every view.
import { printable } from "../../diagnostics/printable.ts";
import type { Choice, Findings, Shortfall, Unproven, VariantFindings } from "../../evaluation/statistics/findings.ts";
import { counted, grouped, listed, percent } from "../format.ts";
import { line } from "../terminal.ts";
import { hasSeveralSpecs, hundredths, nameOf, passedText, recommendedOf } from "./choices.ts";

function shortfallSentence(findings: Findings, { kind, variant }: Shortfall): string {
  const name = nameOf(findings, variant);
  if (kind === "below_min_pass") {
    return `${name} passed ${passedText(variant)}, which is below the minimum of ${hundredths(findings.minPass ?? 0)}%.`;
  }
  const { difference = 0, cases = 0 } = variant.againstBaseline ?? {};
  const points = (-100 * difference).toFixed(1);
  return `${name} is worse than the baseline: ${points} points lower on the ${counted(cases, "case")} that both scored.`;
}

/** Why the evaluation fails. */
export const shortfallSentences = (findings: Findings): string[] =>
  findings.shortfalls.map((shortfall) => shortfallSentence(findings, shortfall));

function variantRemarks({ unscored, flaky, againstBaseline, total }: VariantFindings): string[] {
  const remarks: string[] = [];
  if (unscored) remarks.push(`${counted(unscored, "case")} unscored`);
  if (flaky.length) {
    const numbers = flaky.map((index) => String(index + 1));
    remarks.push(`${counted(flaky.length, "flaky case")} (${listed(numbers, 5)})`);
  }
  if (againstBaseline && againstBaseline.cases < total) {
    remarks.push(`the baseline scored ${grouped(againstBaseline.cases)} of its ${counted(total, "case")}`);
  }
  return remarks;
}

/** How often each tier's checks let a wrong answer through, which is what a ladder's quality rests on. */
function checksSentence(findings: Findings): string[] {
  const shares = findings.variants.flatMap((variant) => {
    const { acceptedWrong = 0, rejected = 0 } = variant.checks ?? {};
    const wrong = acceptedWrong + rejected;
    const share = `${grouped(acceptedWrong)} of ${grouped(wrong)} (${percent(acceptedWrong, wrong)})`;
    return wrong ? [`${nameOf(findings, variant)} ${share}`] : [];
  });
  if (shares.length === 0) return [];
  const passed = `Wrong first answers that the spec's own checks passed: ${shares.join(", ")}.`;
  const anyRejected = findings.variants.some(({ checks }) => checks?.rejected);
  return [anyRejected ? `${passed} Those that they rejected were not scored, and count as wrong.` : passed];
}

/** What to know about the figures. */
export function noteSentences(findings: Findings): string[] {
  const ofVariants = findings.variants.flatMap((variant) => {
    const remarks = variantRemarks(variant);
    return remarks.length ? [`${nameOf(findings, variant)}: ${remarks.join("; ")}.`] : [];
  });
  return [...ofVariants, ...checksSentence(findings)];
}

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
  const within = `within ${points} of every other variant`;
  const wouldTell = (claim: string) => (unproven: Unproven) =>
    `About ${grouped(unproven.cases)} cases like these would tell whether ${name(unproven.choice)}${claim}.`;
  switch (advice.kind) {
    case "one_tier":
      return [];
    case "none_passed":
      return [
        "No case passed.",
        "That is often a mistake in expect or the spec. `wavework results` gives each answer, and why it failed.",
      ];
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
        `These cases don't show, with 95% confidence, that any choice is ${within}.`,
        ...advice.unproven.map(wouldTell(" would do")),
        ...(advice.unproven.length ? [] : ["Try a wider --margin."]),
      ];
    case "recommended":
      return [
        `Use ${name(advice.choice)}.`,
        `It is the cheapest choice that is, with 95% confidence, ${within}.`,
        ...savingSentence(findings, advice.choice),
        ...advice.unproven.map(wouldTell(", which is cheaper, would do")),
      ];
  }
}

/** Bare if YAML would read it back as the same text, and otherwise quoted on one line. */
const yamlName = (name: string): string =>
  /^(?!(true|false|null)$)[a-z][\w.-]*$/i.test(name) ? name : JSON.stringify(name);

/** The recommendation as a line of YAML, and the words that lead up to it. */
export function lineToPaste(findings: Findings): { lead: string; yaml: string } | undefined {
  const choice = recommendedOf(findings);
  if (!choice?.tier) return undefined;
  const names = choice.tier.map(yamlName).join(", ");
  const value = choice.tier.length > 1 ? `[${names}]` : names;
  const where = hasSeveralSpecs(findings) ? line(choice.spec, 120) : "the spec";
  return { lead: `Put this on each task of ${where} that calls a model:`, yaml: `tier: ${printable(value)}` };
}
