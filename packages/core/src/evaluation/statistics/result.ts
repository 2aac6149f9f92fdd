import type { Findings, Rate, Verdict } from "./findings.ts";

export interface VariantResult extends Rate {
  spec: string;
  /** As `--tier` gave it. Null for the spec's own tiers. */
  tier: string | null;
  cost_usd: number | null;
  /** Against the first variant, whose own is null. */
  verdict: Verdict | null;
  /** Against the baseline, if one was given. */
  baseline_verdict: Verdict | null;
}

export interface FindingsResult {
  recommended: string[] | null;
  recommended_spec: string | null;
  variants: VariantResult[];
}

/** The findings as `--json` and programs get them. */
export function resultOf({ advice, variants }: Findings): FindingsResult {
  const choice = advice.kind === "recommended" ? advice.choice : undefined;
  return {
    recommended: choice?.tier ?? null,
    recommended_spec: choice?.spec ?? null,
    variants: variants.map(({ spec, tier, passed, total, rate, interval, costUsd, againstFirst, againstBaseline }) => ({
      spec,
      tier: tier?.join() ?? null,
      passed,
      total,
      rate,
      interval,
      cost_usd: costUsd,
      verdict: againstFirst?.verdict ?? null,
      baseline_verdict: againstBaseline?.verdict ?? null,
    })),
  };
}
