import type { Advice, Choice, Unproven } from "./findings.ts";
import { ERROR_RATE, isBehind, pWithin, type Tally, tallyOf } from "./paired.ts";
import type { Scores } from "./scores.ts";

/** Beyond this, no number of cases is suggested. */
const MOST_CASES = 10_000_000;

export interface Scored<Kind extends Choice = Choice> {
  choice: Kind;
  scores: Scores;
}

/** A choice, and how it did against each variant other than itself. */
interface Candidate {
  choice: Choice;
  tallies: Tally[];
}

/** At one cost, the choice with fewer tiers comes first, and then the one that passes more. */
export const cheapestFirst = (a: Choice, b: Choice): number =>
  (a.costPerCaseUsd ?? 0) - (b.costPerCaseUsd ?? 0) ||
  (a.tier?.length ?? 0) - (b.tier?.length ?? 0) ||
  (b.rate ?? 0) - (a.rate ?? 0);

/**
 * A choice must be within the margin of every variant, so its weakest test speaks for all, with no allowance for their
 * number: Berger (1982), Technometrics 24:295.
 */
const pWithinAll = (tallies: Tally[], margin: number): number =>
  Math.max(...tallies.map((tally) => pWithin(tally, margin)));

/**
 * Allows for having tried many choices by Holm's method (1979): the strongest is tested first, and each one proven
 * eases the test of the rest. Returns those not proven, and the p-value that one of them would have needed.
 *
 * Choices that are plainly outside the margin don't count among the many. That costs the 2.5% chance of ruling one out
 * wrongly: Ellis, Pecanka and Goeman (2020), Biostatistics 21:e65.
 * Nor can all be outside, since some variant is the best: Shaffer (1986), JASA 81:826.
 */
function prove(candidates: Candidate[], margin: number): { proven: Choice[]; open: Candidate[]; level: number } {
  const open = candidates
    .filter(({ tallies }) => !tallies.some((tally) => isBehind(tally, margin, tallies.length)))
    .map((candidate) => ({ ...candidate, p: pWithinAll(candidate.tallies, margin) }))
    .sort((a, b) => a.p - b.p);
  const levelFor = (left: number) => (ERROR_RATE * (1 - ERROR_RATE / 2)) / Math.min(left, candidates.length - 1);
  const proven: Choice[] = [];
  for (const { choice, p } of open) {
    if (p > levelFor(open.length - proven.length)) break;
    proven.push(choice);
  }
  return { proven, open: open.slice(proven.length), level: levelFor(open.length - proven.length) };
}

/** The number of cases, to two digits, that would prove a choice if they went as these did. */
function casesToProve({ choice, tallies }: Candidate, margin: number, level: number): number | undefined {
  const twoDigitStep = (cases: number) => 10 ** Math.max(1, String(cases).length - 2);
  const next = (cases: number) => cases - (cases % twoDigitStep(cases)) + twoDigitStep(cases);
  for (let size = next(choice.total); size <= MOST_CASES; size = next(size)) {
    const times = size / choice.total;
    const grown = tallies.map(({ cases, gains, losses }) => ({
      cases: cases * times,
      gains: gains * times,
      losses: losses * times,
    }));
    if (pWithinAll(grown, margin) <= level) return size;
  }
  return undefined;
}

/** Of the open choices, the one that the fewest cases would prove, and then the cheapest if that is another. */
function worthMoreCases(open: Candidate[], margin: number, level: number): Unproven[] {
  const provable = open
    .flatMap((candidate) => {
      const cases = casesToProve(candidate, margin, level);
      return cases ? [{ choice: candidate.choice, cases }] : [];
    })
    .sort((a, b) => cheapestFirst(a.choice, b.choice));
  const soonest = provable.toSorted((a, b) => a.cases - b.cases);
  return [...new Set([...soonest.slice(0, 1), ...provable.slice(0, 1)])];
}

/** The cheapest choice, of any spec, that is within `margin` of every variant that was run. */
export function recommend(variants: Scored[], ladders: Scored[], margin: number): Advice {
  const run = variants.map(({ choice }) => choice);
  if (run.every(({ rate }) => rate === 0)) return { kind: "none_passed" };
  if (new Set(run.map(({ tier }) => tier?.join())).size < 2) return { kind: "one_tier" };
  const unscored = run.find(({ total }) => total === 0);
  if (unscored) return { kind: "unscored", choice: unscored };
  const unpriced = run.find(({ costPerCaseUsd }) => costPerCaseUsd === null);
  if (unpriced) return { kind: "unknown_price", choice: unpriced };

  const candidates = [...variants, ...ladders].map(({ choice, scores }) => ({
    choice,
    tallies: variants.filter((other) => other.choice !== choice).map((other) => tallyOf(scores, other.scores)),
  }));
  const { proven, open, level } = prove(candidates, margin);
  const [choice] = proven.sort(cheapestFirst);
  if (!choice) return { kind: "cant_tell", unproven: worthMoreCases(open, margin, level) };
  const cheaper = open.filter((other) => (other.choice.costPerCaseUsd ?? 0) < (choice.costPerCaseUsd ?? 0));
  return { kind: "recommended", choice, unproven: worthMoreCases(cheaper, margin, level) };
}
