// Tiers whose true pass rates are known exactly, and seeded trials of them.

/** Mulberry32, by Tommy Ettinger: numbers from 0 up to 1. */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

// A world is `{ tiers, shared, steady, leak }`, and a tier is `{ name, rate, price }`. An answer is right if its
// difficulty, from 0 to 1, is under the tier's rate.
//   shared  The share of cases that have one difficulty for every tier and repeat. This correlates the tiers.
//   steady  The share of the other cases on which a tier's repeats agree. On the rest, each repeat is a new draw.
//   leak    The chance that the spec's check accepts a wrong answer. Without it there is no check, and no ladder.

/** What `analyse` takes: one variant for each tier, which gets one attempt at each repeat of each case. */
export function simulate({ tiers, shared = 0, steady = 0, leak }, { cases, repeats = 1 }, random) {
  const variants = tiers.map(({ name }) => ({ spec: "spec.yaml", tier: [name], cases: [] }));
  for (let index = 0; index < cases; index++) {
    const forAll = random() < shared ? random() : undefined;
    for (const [at, { rate, price }] of tiers.entries()) {
      const difficulty = forAll ?? (random() < steady ? random() : undefined);
      const trials = [];
      while (trials.length < repeats) {
        const passed = (difficulty ?? random()) < rate;
        const first = leak === undefined ? undefined : { accepted: passed || random() < leak, costUsd: price };
        trials.push({ passed, costUsd: price, first });
      }
      variants[at].cases.push(trials);
    }
  }
  return variants;
}

/** The true pass rate of a tier, or of a ladder, given as names. */
export function trueRate({ tiers, shared = 0, leak = 0 }, names) {
  let [ifShared, ifApart, hardestSolved, allWrong] = [0, 0, 0, 1];
  for (const [below, name] of names.entries()) {
    const { rate } = tiers.find((tier) => tier.name === name);
    const allCaught = (1 - leak) ** below;
    ifShared += allCaught * Math.max(0, rate - hardestSolved);
    ifApart += allCaught * allWrong * rate;
    hardestSolved = Math.max(hardestSolved, rate);
    allWrong *= 1 - rate;
  }
  return shared * ifShared + (1 - shared) * ifApart;
}

/** How far the true rate of a tier or ladder is below that of the best tier. */
export const trueShortfall = (world, names) =>
  Math.max(...world.tiers.map(({ rate }) => rate)) - trueRate(world, names);

/** Tiers with these rates, each three times the price of the one before. */
export const tiersAt = (rates) => rates.map((rate, at) => ({ name: `tier${at + 1}`, rate, price: 0.001 * 3 ** at }));
