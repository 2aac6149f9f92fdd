// The names and figures of variants and ladders, as plain text for every view.
import type { Choice, Comparison, Findings, VariantFindings } from "../../evaluation/statistics/findings.ts";
import { cost, grouped } from "../format.ts";
import { line } from "../terminal.ts";

const VERDICTS = { better: "better", worse: "worse", cant_tell: "can't tell" };

/** Costs are shown for this many cases, since one case often costs too little to read. */
export const COST_CASES = 1000;

export const hasSeveralSpecs = ({ variants }: Findings): boolean => new Set(variants.map(({ spec }) => spec)).size > 1;

export function nameOf(findings: Findings, { spec, tier }: Choice): string {
  const tiers = tier?.map((name) => line(name, 40)).join(" → ");
  if (!tiers) return line(spec, 120);
  return hasSeveralSpecs(findings) ? `${line(spec, 120)} on ${tiers}` : tiers;
}

export const recommendedOf = ({ advice }: Findings): Choice | undefined =>
  advice.kind === "recommended" ? advice.choice : undefined;

const MOST_LEADING_LADDERS = 4;

/** The few ladders to show where there is no room for all: those that the advice names, and then those that pass most. */
export function leadingLadders(findings: Findings): Choice[] {
  const unproven = "unproven" in findings.advice ? findings.advice.unproven : [];
  const named = [recommendedOf(findings), ...unproven.map(({ choice }) => choice)];
  const merit = (ladder: Choice) => (named.includes(ladder) ? 2 : (ladder.rate ?? 0));
  return findings.ladders.toSorted((a, b) => merit(b) - merit(a)).slice(0, MOST_LEADING_LADDERS);
}

/** Only a share of exactly none or all reads as 0% or 100%. */
export function rateText(share: number): string {
  if (share === 0 || share === 1) return `${share * 100}%`;
  return `${Math.min(99.9, Math.max(0.1, share * 100)).toFixed(1)}%`;
}

/** A share that the user gave, with all of its digits. */
export const hundredths = (share: number): number => Number((share * 100).toPrecision(10));

export function passedText({ passed, total }: Choice): string {
  const [whole, tenths] = passed.toFixed(1).split(".");
  return `${grouped(Number(whole))}${Number.isInteger(passed) ? "" : `.${tenths}`}/${grouped(total)}`;
}

export const intervalText = ({ interval: [low, high] }: Choice): string =>
  `${rateText(low).slice(0, -1)}–${rateText(high)}`;

export function costText({ costPerCaseUsd }: Choice): string {
  if (costPerCaseUsd === null) return cost(null);
  const usd = costPerCaseUsd * COST_CASES;
  return usd >= 0.1 ? `$${usd.toFixed(2)}` : cost(usd);
}

function figuresOf(choice: Choice): string[] {
  if (choice.rate === null) return [passedText(choice), "-", "-", "-"];
  return [passedText(choice), rateText(choice.rate), intervalText(choice), costText(choice)];
}

export interface ChoiceRow {
  choice: Choice;
  name: string;
  figures: string[];
  verdicts: { text: string; tone: "good" | "bad" | undefined }[];
}

export interface ChoiceTable {
  head: { figures: string[]; verdicts: string[] };
  variants: ChoiceRow[];
  ladders: ChoiceRow[];
}

export const LADDERS_TITLE = "Ladders, worked out from first attempts";

function verdictCell(comparison: Comparison | undefined): ChoiceRow["verdicts"][number] {
  if (!comparison) return { text: "", tone: undefined };
  const tones = { better: "good", worse: "bad", cant_tell: undefined } as const;
  return { text: VERDICTS[comparison.verdict], tone: tones[comparison.verdict] };
}

export function choiceTable(findings: Findings): ChoiceTable {
  const comparisons = [
    { title: "vs first", of: (variant: VariantFindings) => variant.againstFirst },
    { title: "vs baseline", of: (variant: VariantFindings) => variant.againstBaseline },
  ].filter(({ of }) => findings.variants.some(of));
  const rowOf = (choice: Choice, variant?: VariantFindings): ChoiceRow => ({
    choice,
    name: nameOf(findings, choice),
    figures: figuresOf(choice),
    verdicts: comparisons.map(({ of }) => verdictCell(variant && of(variant))),
  });
  return {
    head: {
      figures: ["Passed", "Rate", "95% interval", `Cost/${grouped(COST_CASES)}`],
      verdicts: comparisons.map(({ title }) => title),
    },
    variants: findings.variants.map((variant) => rowOf(variant, variant)),
    ladders: findings.ladders.map((ladder) => rowOf(ladder)),
  };
}
