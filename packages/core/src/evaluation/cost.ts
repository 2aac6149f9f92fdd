// What one run of one case would cost outside the evaluation, folded from its events.

import { usageIn } from "../journal/spending.ts";
import type { StoredLine } from "../journal/stored-line.ts";
import { addPrices } from "../journal/usage.ts";

/** A sum is absent once any price in it is unknown. */
export interface TrialCost {
  total?: number;
  /** Present once the watched task has begun a second attempt. */
  beforeRetry?: { total?: number };
}

export function foldCost(cost: TrialCost, event: StoredLine, watchedTask?: string): void {
  if (event.type === "text" || event.type === "repeat") return;
  if (event.type === "attempt_started" && event.task === watchedTask && event.feedback !== undefined)
    cost.beforeRetry ??= { total: cost.total };
  const usage = usageIn(event);
  if (!usage || ("role" in event && event.role === "expect")) return;
  const price = event.type === "call_ended" && event.reused ? (event.reuse ?? event).paidUsd : usage.cost_usd;
  cost.total = addPrices(cost.total, price ?? undefined);
}
