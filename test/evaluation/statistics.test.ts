import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { seeded, simulate, tiersAt, trueRate, trueShortfall } from "../../bench/support/simulated-tiers.mjs";
import { analyse } from "../../packages/core/src/evaluation/statistics/analyse.ts";
import { isBehind, pWithin } from "../../packages/core/src/evaluation/statistics/paired.ts";
import { intervalOf } from "../../packages/core/src/evaluation/statistics/rate.ts";
import { resultOf } from "../../packages/core/src/evaluation/statistics/result.ts";
import { variant } from "../support/trials.ts";

const verdicts = (...texts) =>
  resultOf(analyse(texts.map((text) => variant(undefined, text)))).variants.map(({ verdict }) => verdict);
const recommended = (variants, options) => resultOf(analyse(variants, options)).recommended?.join();
const unproven = ({ advice }) => advice.unproven.map(({ choice, cases }) => [choice.tier.join(), cases]);

/** The chance of each count of hits, from 0 to `tries`. */
function binomial(tries, chance) {
  const chances = [(1 - chance) ** tries];
  for (let hits = 1; hits <= tries; hits++) {
    chances.push((chances[hits - 1] * (tries - hits + 1) * chance) / (hits * (1 - chance)));
  }
  return chances;
}

/** The exact chance that `holds`, if each case is a gain or a loss with these chances. */
function chanceOf(holds, cases, gain, loss) {
  let sum = 0;
  for (const [losses, outer] of binomial(cases, loss).entries()) {
    if (outer < 1e-9) continue;
    for (const [gains, inner] of binomial(cases - losses, gain / (1 - loss)).entries()) {
      if (holds({ cases, gains, losses })) sum += outer * inner;
    }
  }
  return sum;
}

describe("rates", () => {
  test("intervals are those of Newcombe's table", () => {
    const rounded = (passed, total) => intervalOf(passed, total).map((end) => Number(end.toFixed(4)));
    expect(rounded(81, 263)).toEqual([0.2535, 0.3682]);
    expect(rounded(15, 148)).toEqual([0.0598, 0.1644]);
    expect(rounded(0, 20)).toEqual([0, 0.2005]);
    expect(rounded(1, 29)).toEqual([0.0018, 0.1963]);
  });

  test("repeats count as one case, and an unscored case as none", () => {
    const findings = analyse([variant("fast", "PPPP PFFF - FF P", 0.5)]);
    expect(findings.variants[0]).toMatchObject({ unscored: 1, flaky: [1], costPerCaseUsd: 0.5 });
    expect(resultOf(findings)).toEqual({
      recommended: null,
      recommended_spec: null,
      variants: [
        {
          spec: "a.yaml",
          tier: "fast",
          passed: 2.25,
          total: 4,
          rate: 0.5625,
          interval: intervalOf(2.25, 4),
          cost_usd: 5.5,
          verdict: null,
          baseline_verdict: null,
        },
      ],
    });
  });

  test("only a rate below minPass falls short", () => {
    const kinds = (text, minPass) => analyse([variant("fast", text)], { minPass }).shortfalls.map(({ kind }) => kind);
    expect(kinds("P*89 F*11", 0.9)).toEqual(["below_min_pass"]);
    expect(kinds("PPF*30 P*70", 0.9)).toEqual([]);
    expect(kinds("PFFFFFFFFF*10", 0.1)).toEqual([]);
    expect(kinds("P*999 F", 99.9 / 100)).toEqual([]);
    expect(kinds("-*5", 0.9)).toEqual([]);
  });
});

describe("comparisons", () => {
  test("are case by case, so six changes one way tell, and five don't", () => {
    expect(verdicts("P*50 F*50", "P*56 F*44")).toEqual([null, "better"]);
    expect(verdicts("P*50 F*50", "P*44 F*56")).toEqual([null, "worse"]);
    expect(verdicts("P*50 F*50", "P*55 F*45")).toEqual([null, "cant_tell"]);
    expect(verdicts("P*50 F*50", "F*44 P*56")).toEqual([null, "cant_tell"]);
  });

  test("allow for their number, gain nothing from copies, and skip unscored cases", () => {
    expect(verdicts("F*6", "P*6", "P*6")).toEqual([null, "cant_tell", "cant_tell"]);
    expect(verdicts("FFFFF*3", "PPPPP*3")).toEqual([null, "cant_tell"]);
    expect(verdicts("P*20", "-*15 P*5")).toEqual([null, "cant_tell"]);
    expect(verdicts("P*20", "-*10 F*10")).toEqual([null, "worse"]);
  });

  test.each([5, 10, 20, 50, 150, 200, 400])("on %i cases, exact error rates are at most 5%", (cases) => {
    for (const gain of [0, 0.002, 0.01, 0.05, 0.15, 0.3]) {
      expect(chanceOf((tally) => isBehind(tally, 0, 1), cases, gain, gain)).toBeLessThanOrEqual(0.025);
      for (const margin of [0.02, 0.1]) {
        const isProven = (tally) => pWithin(tally, margin) <= 0.05;
        expect(chanceOf(isProven, cases, gain, gain + margin)).toBeLessThanOrEqual(0.05);
      }
    }
  });

  test("the baseline's variant is that of the same spec and tier, else of the tier, else the first", () => {
    const baseline = [
      variant("fast", "P*10 F*30", 1, "a.yaml"),
      variant("powerful", "P*30 F*10", 1, "a.yaml"),
      variant("powerful", "P*40", 1, "b.yaml"),
    ];
    const now = [
      variant("powerful", "P*20 F*20", 1, "b.yaml"),
      variant("powerful", "P*20 F*20", 1, "c.yaml"),
      variant("other", "P*20 F*20", 1, "b.yaml"),
      variant("fast", "P*4 F*36", 1, "a.yaml"),
    ];
    const { variants, shortfalls } = analyse(now, { baseline });
    expect(variants.map(({ againstBaseline: { difference, verdict } }) => [difference, verdict])).toEqual([
      [-0.5, "worse"],
      [-0.25, "worse"],
      [0.25, "better"],
      [-0.15, "cant_tell"],
    ]);
    expect(shortfalls).toEqual(variants.slice(0, 2).map((one) => ({ kind: "worse_than_baseline", variant: one })));
  });

  test("each case is in the first group that fits it", () => {
    const now = [variant("a", "P F P F PF F P -"), variant("b", "P F F P PF F - -")];
    expect(analyse(now, { baseline: [variant("a", "F P - F F F P P")] }).groups).toEqual({
      passed: [0],
      belowBaseline: [1],
      belowFirst: [2],
      aboveFirst: [3],
      flaky: [4],
      failed: [5],
      unscored: [6, 7],
    });
  });
});

describe("the recommendation", () => {
  const agreeing = (cases) => [variant("powerful", `P*${cases}`, 0.02), variant("fast", `P*${cases}`)];

  test("ten agreeing cases prove nothing, and the number of cases that it names does", () => {
    const findings = analyse(agreeing(10));
    expect(findings.advice.kind).toBe("cant_tell");
    expect(unproven(findings)).toEqual([["fast", 190]]);
    expect(recommended(agreeing(180))).toBeUndefined();
    expect(recommended(agreeing(190))).toBe("fast");
    expect(recommended(agreeing(40), { margin: 0.1 })).toBe("fast");
    expect(unproven(analyse(agreeing(10), { margin: 0 }))).toEqual([]);
  });

  test("a cheaper choice that more cases might prove is named, and a worse one is not", () => {
    const powerful = variant("powerful", "F*3 P*397", 0.02);
    const close = analyse([variant("fast", "P*393 F*7"), powerful]);
    expect(close.advice.choice.tier).toEqual(["powerful"]);
    expect(unproven(close)).toEqual([["fast", expect.any(Number)]]);
    expect(unproven(analyse([variant("fast", "P*300 F*100"), powerful]))).toEqual([]);
    expect(unproven(analyse([variant("fast", "P*393 F*7", 1), powerful]))).toEqual([]);
  });

  test("more choices need more cases, unless they are plainly outside the margin", () => {
    expect(recommended([...agreeing(190), variant("other", "P*190", 0.01)])).toBeUndefined();
    const poor = ["one", "two"].map((name) => variant(name, "F*190"));
    expect(recommended([...agreeing(240), ...poor.map(({ tier }) => variant(tier[0], "F*240"))])).toBe("fast");
    expect(recommended([variant("powerful", "P*190", 0.02), ...poor])).toBe("powerful");
  });

  test("is within the margin of every variant of every spec, and names its spec", () => {
    const result = resultOf(
      analyse([
        variant("fast", "P*400 F*100", 1, "a.yaml"),
        variant("powerful", "P*400 F*100", 20, "a.yaml"),
        variant("fast", "P*400 F*100", 1, "b.yaml"),
        variant("powerful", "P*500", 21, "b.yaml"),
      ]),
    );
    expect(result).toMatchObject({ recommended: ["powerful"], recommended_spec: "b.yaml" });
  });

  test("there is none with one tier, an unknown price or a variant that is wholly unscored", () => {
    const kind = (second) => analyse([variant("fast", "P*500"), second]).advice.kind;
    expect(kind(variant("fast", "P*500", 1, "b.yaml"))).toBe("one_tier");
    expect(kind(variant("powerful", "P*500", null))).toBe("unknown_price");
    expect(kind(variant("powerful", "-*500"))).toBe("unscored");
  });

  test("in simulations, choices just outside the margin are recommended at most 5% of the time", () => {
    const random = seeded(7);
    const world = { tiers: tiersAt([0.8799, 0.8799, 0.8799, 0.8799, 0.9]), shared: 0.9 };
    const names = Array.from({ length: 300 }, () => recommended(simulate(world, { cases: 500 }, random)));
    expect(names.filter((name) => name && trueShortfall(world, [name]) > 0.02).length).toBeLessThanOrEqual(15);
    expect(names.filter((name) => name === "tier5").length).toBeGreaterThan(200);
  });
});

describe("ladders", () => {
  const tiers = (findings) => findings.ladders.map(({ tier }) => tier.join());

  test("climb from first attempts, cheapest first, and pay for each rung that they reach", () => {
    const findings = analyse([variant("powerful", "W R R L R -", 10), variant("fast", "R W L X RX R", 1)]);
    expect(findings.ladders).toMatchObject([{ tier: ["fast", "powerful"], passed: 3, total: 5, costPerCaseUsd: 6 }]);
    expect(findings.variants[1].checks).toEqual({ acceptedRight: 3, acceptedWrong: 1, rejected: 3 });
  });

  test("one is recommended with a sound check, and not with one that passes wrong answers", () => {
    const powerful = variant("powerful", "R*190 X*10", 0.02);
    expect(recommended([variant("fast", "R*150 X*50"), powerful])).toBe("fast,powerful");
    expect(recommended([variant("fast", "R*150 W*15 X*35"), powerful])).toBe("powerful");
  });

  test("none is worked out across specs, without first attempts or prices, or if it was really run", () => {
    const fast = variant("fast", "R X");
    expect(tiers(analyse([fast, variant("powerful", "R R", 1, "b.yaml")]))).toEqual([]);
    expect(tiers(analyse([fast, variant("powerful", "R P", 1)]))).toEqual([]);
    expect(analyse([variant("fast", "R P")]).variants[0].checks).toBeUndefined();
    expect(tiers(analyse([fast, variant("powerful", "R R", null)]))).toEqual([]);
    expect(tiers(analyse([fast, variant("powerful", "R R", 1), variant("fast,powerful", "R L", 0.5)]))).toEqual([]);
    expect(tiers(analyse([1, 2, 3, 4, 5, 6, 7].map((price) => variant(`t${price}`, "R X", price))))).toHaveLength(20);
  });

  test("their rates agree with the simulation's truth", () => {
    const world = { tiers: tiersAt([0.5, 0.7, 0.85]), shared: 0.5, steady: 0.5, leak: 0.2 };
    const { ladders } = analyse(simulate(world, { cases: 20_000, repeats: 2 }, seeded(1)));
    expect(ladders).toHaveLength(4);
    for (const { tier, rate } of ladders) expect(Math.abs(rate - trueRate(world, tier))).toBeLessThan(0.01);
  });
});

test("whatever the trials, the figures are sound and don't depend on the order of the cases", () => {
  const word = fc.stringMatching(/^([RWXL]{1,3}|-)$/);
  const rows = fc.array(fc.tuple(word, word, word, fc.integer({ min: 1, max: 40 })), { minLength: 1, maxLength: 8 });
  const analysed = (list, margin) => {
    const text = (at) => list.map((row) => `${row[at]}*${row[3]}`).join(" ");
    const variants = [0, 1, 2].map((at) => variant(`t${at}`, text(at), 3.1 ** at));
    return analyse(variants, { margin });
  };
  const decisions = (findings) => [findings.advice.kind, findings.variants.map((one) => one.againstFirst?.verdict)];
  fc.assert(
    fc.property(rows, fc.constantFrom(0, 0.02, 0.2, 1), (list, margin) => {
      const findings = analysed(list, margin);
      for (const { rate, interval, costPerCaseUsd } of [...findings.variants, ...findings.ladders]) {
        const inOrder = [0, interval[0], rate ?? 0.5, interval[1], 1];
        expect(inOrder.every((value, at) => value >= (inOrder[at - 1] ?? 0))).toBe(true);
        expect(interval[1] - interval[0]).toBeGreaterThan(0.01);
        expect(costPerCaseUsd).not.toBeNaN();
      }
      expect(new Set(Object.values(findings.groups).flat()).size).toBe(findings.cases);
      expect(decisions(analysed(list.toReversed(), margin))).toEqual(decisions(findings));
    }),
    { seed: 1, numRuns: 150 },
  );
});
