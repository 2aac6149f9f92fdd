// How often an evaluation's statistics are wrong, in seeded simulations whose truth is known. No model is called.
// Each setting is simulated 200 times for each of `--runs`.
import { tsImport } from "tsx/esm/api";
import { chosen, medians, now, table } from "../support/figures.mjs";
import { seeded, simulate, tiersAt, trueRate, trueShortfall } from "../support/simulated-tiers.mjs";

const SIZES = [10, 30, 100, 300, 1000, 5000];
const MARGIN = 0.02;
const JUST_OUTSIDE = MARGIN + 0.0001;

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const marked = (share, met) => `${percent(share)}${met ? "" : " (missed)"}`;

/** Each rate with each correlation. The numbers of tiers and repeats take turns, so that every pairing is met. */
const SETTINGS = [0.05, 0.5, 0.8, 0.95, 0.999].flatMap((rate, row) =>
  [0, 0.5, 0.9, 1].map((shared, column) => ({
    rate,
    shared,
    count: 2 + ((row + column) % 4),
    repeats: (row + (column >> 1)) % 2 ? 3 : 1,
  })),
);

/**
 * Prints, for each size, how often `isWrong` holds: over all settings, and in the worst. The highest of many noisy
 * figures is too high, so the setting that looks worst is measured again, on four times as many fresh draws.
 */
function errorTable({ analyse, draws }, title, worldOf, isWrong) {
  const random = seeded(1);
  const errorRate = (setting, cases, times) => {
    const world = { shared: setting.shared, steady: 0.5, ...worldOf(setting) };
    const draw = () => analyse(simulate(world, { cases, repeats: setting.repeats }, random), { margin: MARGIN });
    return mean(Array.from({ length: times }, () => Number(isWrong(draw(), world))));
  };
  const rows = SIZES.map((cases) => {
    const times = cases > 1000 ? draws / 4 : draws;
    const rates = SETTINGS.map((setting) => errorRate(setting, cases, times));
    const worst = SETTINGS[rates.indexOf(Math.max(...rates))];
    const again = errorRate(worst, cases, 4 * draws);
    const noise = percent(1.96 * Math.sqrt((again * (1 - again)) / (4 * draws)));
    const words = `rate ${worst.rate}, shared ${worst.shared}, ${worst.count} tiers, ${worst.repeats}×`;
    return [cases, percent(mean(rates)), marked(again, again <= 0.05), `±${noise}`, words];
  });
  table([`${title}: cases`, "All settings", "Worst (≤ 5%)", "Noise", "Worst setting"], rows);
}

const equalTiers = ({ rate, count }) => ({ tiers: tiersAt(Array(count).fill(rate)) });

/** Every tier but the dearest is just outside the margin, which gives the most chances of a wrong recommendation. */
const nearTiers = ({ rate, count }) => ({ tiers: tiersAt([...Array(count - 1).fill(rate - JUST_OUTSIDE), rate]) });

/** Poor cheap tiers, and a check that leaks just enough to put the best ladder outside the margin, if any leak can. */
function nearLadders({ rate, count, shared }) {
  const tiers = tiersAt([...Array(count - 1).fill(rate * 0.7), rate]);
  const ladders = [["tier1"], ["tier1", "tier2"]].slice(0, count - 1).map((lower) => [...lower, `tier${count}`]);
  const allOutside = (leak) => ladders.every((names) => trueShortfall({ tiers, shared, leak }, names) >= JUST_OUTSIDE);
  let leak = 0;
  while (leak < 1 && !allOutside(leak)) leak += 0.0005;
  return { tiers, leak: Math.min(leak, 1) };
}

const isOutside = ({ advice }, world) =>
  advice.kind === "recommended" && trueShortfall(world, advice.choice.tier) > MARGIN;

/** Runs a ladder on fresh trials, a rung at a time, without the code under test. */
function runFresh(variants, names) {
  const rungs = names.map((name) => variants.find(({ tier }) => tier[0] === name));
  let [passed, cost] = [0, 0];
  for (const index of variants[0].cases.keys()) {
    for (const { cases } of rungs) {
      const [trial] = cases[index];
      cost += trial.costUsd;
      if (!trial.first.accepted) continue;
      passed += Number(trial.passed);
      break;
    }
  }
  return { rate: passed / variants[0].cases.length, cost };
}

function savings({ analyse, draws }) {
  const random = seeded(2);
  const dearTiers = [
    { rate: 0.9, shared: 0 },
    { rate: 0.9, shared: 0.5 },
    { rate: 0.95, shared: 0.5 },
    { rate: 0.95, shared: 1 },
  ];
  const sizes = [100, 200, 500, 1000];
  const rows = dearTiers.map(({ rate, shared }) => {
    const tiers = [
      { name: "fast", rate: 0.75, price: 0.001 },
      { name: "powerful", rate, price: 0.02 },
    ];
    const world = { tiers, shared, leak: 0 };
    const isLadder = ({ advice }) => advice.kind === "recommended" && advice.choice.tier.join() === "fast,powerful";
    const often = sizes.map((cases) =>
      mean(Array.from({ length: draws }, () => Number(isLadder(analyse(simulate(world, { cases }, random)))))),
    );
    const fresh = simulate(world, { cases: 100_000 }, random);
    const [ladder, alone] = [runFresh(fresh, ["fast", "powerful"]), runFresh(fresh, ["powerful"])];
    const [cost, gain] = [ladder.cost / alone.cost, ladder.rate - alone.rate];
    const outcome = [marked(cost, cost <= 0.5), marked(gain, gain >= 0)];
    return [`right ${percent(rate)}, shared ${shared}`, ...often.map(percent), ...outcome];
  });
  const head = sizes.map((cases) => `Ladder recommended at ${cases}`);
  table(["The dear tier", ...head, "Its cost on fresh cases (≤ 50%)", "Its gain in pass rate (≥ 0)"], rows);
}

async function speed({ analyse, runs }) {
  const shapes = [
    ["2 tiers", { tiers: tiersAt([0.8, 0.9]) }],
    ["3 tiers and 4 ladders", { tiers: tiersAt([0.7, 0.8, 0.9]), leak: 0.1 }],
    ["5 tiers and 20 ladders", { tiers: tiersAt([0.6, 0.7, 0.8, 0.85, 0.9]), leak: 0.1 }],
  ];
  const rows = [];
  for (const [name, world] of shapes) {
    const variants = simulate(world, { cases: 100_000 }, seeded(3));
    const time = () => {
      const start = now();
      analyse(variants);
      return { ms: now() - start };
    };
    rows.push([name, (await medians(runs, [time]))[0].ms]);
  }
  table(["100,000 cases", "ms"], rows);
}

const PARTS = {
  intervals: (bench) =>
    errorTable(bench, "The interval misses the rate", equalTiers, ({ variants: [{ tier, interval }] }, world) => {
      const truth = trueRate(world, tier);
      return truth < interval[0] || truth > interval[1];
    }),
  equal: (bench) =>
    errorTable(bench, "Any equal variant is called different", equalTiers, ({ variants }) =>
      variants.slice(1).some(({ againstFirst }) => againstFirst.verdict !== "cant_tell"),
    ),
  tiers: (bench) => errorTable(bench, "A tier outside the margin is recommended", nearTiers, isOutside),
  ladders: (bench) => errorTable(bench, "A ladder outside the margin is recommended", nearLadders, isOutside),
  savings,
  speed,
};

export default async function evalTruth({ runs, only }) {
  const { analyse } = await tsImport("../../packages/core/src/evaluation/statistics/analyse.ts", import.meta.url);
  for (const [, part] of chosen(PARTS, only)) await part({ analyse, runs, draws: 200 * runs });
}
