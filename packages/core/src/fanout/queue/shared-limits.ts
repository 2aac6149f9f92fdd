// A batch's caps and concurrency, kept in Redis for all its workers.
import { setTimeout as sleep } from "node:timers/promises";
import type { Redis } from "ioredis";
import type { Control } from "../../control/control.ts";
import type { Slots } from "../../control/slots.ts";
import type { Account, Amount } from "../../model/account.ts";
import { keysOf } from "./redis.ts";
import { scriptsFor } from "./scripts.ts";

const POLL_MS = 20;

export interface Sharing {
  redis: Redis;
  sessionId: string;
  control: Control;
  /** Returns a unique id, which starts with the worker's. */
  newToken(): string;
}

/** Slots, tokens and cost. */
type Triple = [number, number, number];

/** `hold` waits its turn for an amount, and returns the hold's token; or nothing, if the amount can never fit. */
function sharedHolds({ redis, sessionId, control, newToken }: Sharing, limits: Triple) {
  const script = scriptsFor(redis, sessionId);
  let lastInLine: Promise<unknown> = Promise.resolve();
  async function wait(amount: Triple): Promise<string | undefined> {
    const token = newToken();
    while (!control.halted) {
      const answer = await script<number>("hold", token, JSON.stringify(amount), JSON.stringify(limits));
      if (answer === null) control.halt("interrupted", "Redis no longer holds the batch");
      if (answer !== 0) return answer === 1 ? token : undefined;
      await sleep(POLL_MS);
    }
    return undefined;
  }
  const haltOnError = (error: Error) => void control.halt("stopped", `Redis failed: ${error.message}`);
  return {
    hold(amount: Triple): Promise<string | undefined> {
      const held = lastInLine.then(() => wait(amount)).catch(haltOnError);
      lastInLine = held;
      return held;
    },
    settle: (token: string, { tokens, cost }: Amount) => script("settle", token, tokens, cost).catch(haltOnError),
  };
}

/** `before` is what earlier sessions spent. */
export function sharedAccount(sharing: Sharing, caps: Amount, before: Amount): Account {
  const room = { tokens: caps.tokens - before.tokens, cost: caps.cost - before.cost };
  const { hold, settle } = sharedHolds(sharing, [Infinity, room.tokens, room.cost]);
  const tokens = new Map<Amount, string>();
  return {
    caps,
    async left() {
      sharing.control.proceed();
      const spent = await sharing.redis.hmget(keysOf(sharing.sessionId).batch, "tokens", "cost");
      return { tokens: room.tokens - Number(spent[0]), cost: room.cost - Number(spent[1]) };
    },
    async hold(amount) {
      const token = await hold([0, amount.tokens, amount.cost]);
      if (token) tokens.set(amount, token);
      return token !== undefined;
    },
    async settle(held, spent) {
      const token = tokens.get(held);
      tokens.delete(held);
      if (token) await settle(token, spent);
    },
  };
}

/** A call needs one of the worker's own slots, and one of the batch's `count` unless the batch is halted. */
export function sharedSlots(sharing: Sharing, own: Slots, count: number): Slots {
  const { hold, settle } = sharedHolds(sharing, [count, Infinity, Infinity]);
  const tokens: (string | undefined)[] = [];
  return {
    async take(priority) {
      await own.take(priority);
      tokens.push(await hold([1, 0, 0]));
    },
    release() {
      const token = tokens.pop();
      if (token) void settle(token, { tokens: 0, cost: 0 });
      own.release();
    },
    taken: own.taken,
  };
}
