const TRIALS = {
  P: { passed: true },
  F: { passed: false },
  R: { passed: true, accepted: true },
  W: { passed: false, accepted: true },
  X: { passed: false, accepted: false },
  L: { passed: true, accepted: false },
};

/**
 * A variant's trials from a text with a word for each case and a letter for each repeat. `-` is an unscored case, and
 * `P*3` is three cases. P passed and F failed. With a first attempt: R was accepted and right, W accepted and wrong,
 * X rejected, and L rejected but passed later, at twice the price.
 */
export function variant(tier, text, price = 0.001, spec = "a.yaml") {
  const trialOf = (letter) => {
    const { passed, accepted } = TRIALS[letter];
    const costUsd = price ?? undefined;
    if (accepted === undefined) return { passed, costUsd };
    return { passed, costUsd: letter === "L" ? 2 * price : costUsd, first: { accepted, costUsd } };
  };
  const cases = text.split(" ").flatMap((word) => {
    const [letters, times = 1] = word.split("*");
    return Array.from({ length: Number(times) }, () => [...letters.replace("-", "")].map(trialOf));
  });
  return { spec, tier: tier?.split(","), cases };
}
