import type { Cost } from "@agentclientprotocol/sdk";
import type { SubagentContext } from "@wavework/sdk";

/** Returns the function that takes each cost that an agent reports, which is its session's total so far. */
export function costCounter({ spent, progress }: SubagentContext): (session: string, cost: Cost) => void {
  const counted = new Map<string, number>();
  return (session, { amount, currency }) => {
    if (currency.toUpperCase() !== "USD") return progress(`it has spent ${amount} ${currency}; only USD is counted`);
    const added = amount - (counted.get(session) ?? 0);
    if (added <= 0) return;
    counted.set(session, amount);
    spent({ cost_usd: added });
  };
}
