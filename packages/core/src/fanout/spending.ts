import type { RunEvent } from "@wavework/sdk";
import { emptyState } from "../journal/fold.ts";
import type { Usage } from "../journal/state.ts";
import { addUsage, noUsage, tokensOf } from "../journal/usage.ts";
import type { Amount } from "../model/account.ts";
import type { Engine } from "../run/engine.ts";
import { spentBy } from "../run/resume.ts";
import { own } from "../spec/values.ts";

/** What all of a batch's rows have used. */
export interface Spending {
  usage: Usage;
  byTier: Record<string, Usage>;
  /** What replies that broke off may have cost. */
  lost: Amount;
}

export const noSpending = (): Spending => ({ usage: noUsage(), byTier: {}, lost: { tokens: 0, cost: 0 } });

export function tally({ usage, byTier, lost }: Spending, event: RunEvent): void {
  if (event.type === "call_ended") {
    addUsage(usage, event.usage);
    byTier[event.tier] = addUsage(own(byTier, event.tier) ?? noUsage(), event.usage);
  } else if (event.type === "call_failed" && event.lost) {
    lost.tokens += tokensOf(event.lost);
    lost.cost += event.lost.cost_usd ?? 0;
  }
}

/** What that has taken from the caps, counted as for a run. */
export const takenBy = ({ usage, byTier, lost }: Spending, engine: Engine): Promise<Amount> =>
  spentBy({ ...emptyState(), usage, lost, usageByTier: new Map(Object.entries(byTier)) }, engine);
