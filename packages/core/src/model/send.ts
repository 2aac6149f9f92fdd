// What every reply source does around a request: reserve the budget, journal the reply, and settle the cost.

import type { ModelFault, ModelReply, ModelRequest, TokenUsage } from "@wavework/sdk";
import type { EventBody } from "../journal/events.ts";
import { amountOf } from "../journal/spending.ts";
import { type Amount, NOTHING } from "./account.ts";
import { reserveBudget } from "./budget.ts";
import type { AuthoredReply, Gateway, ModelCall, Route } from "./gateway.ts";
import { costOf, savedByCache } from "./prices.ts";
import { requestFor } from "./request.ts";
import { estimateUsage, type Reservation, unansweredUsage } from "./reserve.ts";

type CallEnded = Extract<EventBody, { type: "call_ended" }>;

/** A request that got a reply, with what the source adds to its `call_ended`. */
export interface Answered extends Pick<CallEnded, "call" | "ms" | "scripted"> {
  reply: ModelReply;
}

/** A request that got no reply. The source has journalled it. */
export interface Unanswered {
  fault: ModelFault;
  /** What the request cost or may have cost, if anything. */
  spent?: TokenUsage;
  /** How long to wait before a retry. Absent if there should be none. */
  waitMs?: number;
}

/** Makes one request. `held` is the budget that is reserved for it, if there is a cap. */
export type Send = (request: ModelRequest, held?: Amount) => Promise<Answered | Unanswered>;

/** A reply that used this much of its reserved output is taken to have been cut off by the reservation. */
const NEARLY_ALL = 0.9;

/**
 * Makes a request with `send` once the caps cover it, and journals and returns its reply. A reply that was cut off
 * only because it had a small share of the budget is discarded, and asked for again with a larger share.
 */
export async function sendWithinBudget(
  gateway: Gateway,
  route: Route,
  call: ModelCall,
  send: Send,
): Promise<AuthoredReply | Unanswered> {
  const { account, journal } = gateway;
  const request = requestFor(gateway, route, call);
  let cutOffAt: number | undefined;
  for (;;) {
    const reserving = account && reserveBudget(gateway, account, request, { rates: route.rates, cutOffAt });
    const reservation = reserving && (await call.deadline.pausedDuring(reserving));
    let spent: TokenUsage | undefined;
    try {
      const result = await send(limitedTo(reservation, request), reservation?.held);
      if ("fault" in result) {
        spent = result.spent;
        return result;
      }
      const ended = callEnded(route, call, request, result);
      spent = ended.usage;
      if (wasCutOffByCap(ended, request, reservation)) ended.discarded = true;
      journal.emit(ended);
      if (!ended.discarded) return { reply: ended.reply, provider: route.provider, model: route.model };
      cutOffAt = reservation?.outputTokens;
    } finally {
      if (reservation) await account.settle(reservation.held, spent ? amountOf(spent) : NOTHING);
    }
  }
}

const limitedTo = (reservation: Reservation | undefined, request: ModelRequest): ModelRequest =>
  reservation ? { ...request, maxOutputTokens: reservation.outputTokens } : request;

function callEnded(route: Route, call: ModelCall, request: ModelRequest, answered: Answered): CallEnded {
  const { usage, answeredBy, ...reply } = answered.reply;
  const priced = withCost(route, usage ?? estimateUsage(request, reply.text + JSON.stringify(reply.calls ?? "")));
  return {
    type: "call_ended",
    ...call.caller,
    call: answered.call,
    ask: call.ask,
    tier: route.tier,
    provider: route.provider,
    model: route.model,
    answeredBy,
    ms: answered.ms,
    reply,
    usage: priced,
    estimated: usage ? undefined : true,
    scripted: answered.scripted,
    reuse: call.reuseKey ? { key: call.reuseKey, paidUsd: priced.cost_usd } : undefined,
  };
}

function wasCutOffByCap({ reply, usage }: CallEnded, request: ModelRequest, reservation?: Reservation): boolean {
  if (reply.stop !== "cut_off" || !reservation) return false;
  const hadTiersOwnLimit = reservation.outputTokens === request.maxOutputTokens;
  return !hadTiersOwnLimit && usage.output_tokens >= reservation.outputTokens * NEARLY_ALL;
}

/** Adds the cost to a usage. The user's price comes first, then the cost that the provider reported, then our table. */
export function withCost({ price, rates }: Route, usage: TokenUsage): TokenUsage {
  if (!rates) return usage;
  const reported = price ? undefined : usage.cost_usd;
  const saved = savedByCache(rates, usage);
  return { ...usage, cost_usd: reported ?? costOf(rates, usage), ...(saved !== 0 && { cache_saved_usd: saved }) };
}

/** Throws if the run is halted or the call's time is up. */
export function checkMaySend({ control }: Gateway, { deadline }: ModelCall): void {
  control.proceed();
  deadline.signal.throwIfAborted();
}

/** Journals that a request is about to be sent, and returns its number. */
export function startCall({ journal }: Gateway, route: Route, call: ModelCall, request: ModelRequest, held?: Amount) {
  const id = journal.state.events + 1;
  const atStake = held ?? amountOf(withCost(route, unansweredUsage(request)));
  journal.emit({ type: "call_started", ...call.caller, call: id, atStake });
  return id;
}

/** Writes the journal out before a request is made, and throws if that found the disk full. */
export function flushBeforeSending({ journal, control }: Gateway): void {
  journal.flush();
  control.proceed();
}
