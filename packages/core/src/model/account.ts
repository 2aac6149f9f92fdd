import type { Awaitable } from "@wavework/sdk";
import type { Amount } from "../journal/spending.ts";

export type { Amount };

/** What a run or batch may still spend. Where there is no cap, the amount is Infinity. */
export interface Account {
  caps: Amount;
  /** The caps minus what has been spent. Holds are not subtracted. */
  left(): Awaitable<Amount>;
  /** Reserves an amount, once other holds leave room for it. Returns false if it would not fit even without them. */
  hold(amount: Amount): Promise<boolean>;
  /** Ends a hold, and records what was really spent. */
  settle(held: Amount, spent: Amount): Awaitable<void>;
}

export const NOTHING: Amount = { tokens: 0, cost: 0 };

/** Returns nothing when nothing is capped. */
export function capsOf({ tokens, cost_usd }: { tokens?: number; cost_usd?: number }): Amount | undefined {
  if (tokens === undefined && cost_usd === undefined) return undefined;
  return { tokens: tokens ?? Infinity, cost: cost_usd ?? Infinity };
}

const minus = (a: Amount, b: Amount): Amount => ({ tokens: a.tokens - b.tokens, cost: a.cost - b.cost });
const fits = (amount: Amount, room: Amount) => amount.tokens <= room.tokens && amount.cost <= room.cost;

/** An account in this process. Holds are served in order, so that a large one cannot be starved. */
export function createAccount(caps: Amount, spent: Amount = NOTHING): Account {
  let left = minus(caps, spent);
  const holds = new Set<Amount>();
  const waiting: { amount: Amount; answer(held: boolean): void }[] = [];

  function serveWaiting() {
    for (let next = waiting[0]; next; next = waiting[0]) {
      const possible = fits(next.amount, left);
      const mustWait = possible && !fits(next.amount, [...holds].reduce(minus, left));
      if (mustWait) return;
      if (possible) holds.add(next.amount);
      waiting.shift();
      next.answer(possible);
    }
  }

  return {
    caps,
    left: () => left,
    hold: (amount) =>
      new Promise((answer) => {
        waiting.push({ amount, answer });
        serveWaiting();
      }),
    settle(held, cost) {
      holds.delete(held);
      left = minus(left, cost);
      serveWaiting();
    },
  };
}
