import type { ModelFault } from "@wavework/sdk";
import { backoff } from "./backoff.ts";
import { Failure } from "./control.ts";
import { describeRoute, type Route } from "./routes.ts";
import { type Call, type Gateway, pause, send } from "./send.ts";

const BROKEN_MS = 30_000;

/** Gets one reply into the journal, through retries and fallbacks, or throws a `Failure` or `Halted`. */
export async function callModel(gateway: Gateway, route: Route, call: Call): Promise<void> {
  const fault = await persist(gateway, route, call);
  if (!fault) return;
  const reason = `${fault.failed} (${describeRoute(route)})`;
  if (fault.kind === "auth") throw gateway.control.halt("failed", `the key was rejected: ${reason}`);
  if (fault.kind === "too_large") {
    throw new Failure(`the prompt is too large for the model: ${reason}`, { final: true, kind: "too_large" });
  }
  if (route.fallback && fault.kind !== "rejected") {
    const fallingBack = `${fault.failed}; falling back to tier "${route.fallback.tier}"`;
    gateway.journal.emit({
      type: "call_failed",
      ...call.caller,
      provider: route.provider,
      reason: fallingBack,
      waitMs: 0,
    });
    return callModel(gateway, route.fallback, call);
  }
  if (fault.kind === "quota") throw gateway.control.halt("stopped", `the quota is spent: ${reason}`);
  if (fault.kind === "rate_limit") throw gateway.control.halt("stopped", `the rate limit did not lift: ${reason}`);
  // A server may have rejected something in the history, which going on would only send again.
  throw new Failure(reason, { final: true, resumable: fault.kind !== "rejected" || call.messages.length === 1 });
}

/** Tries one route for as long as that is worthwhile. Gives the fault that it gave up on. */
async function persist(gateway: Gateway, route: Route, call: Call): Promise<ModelFault | undefined> {
  const { lane } = route;
  for (let count = 1, waitedMs = 0; ; count++) {
    const known = lane?.broken.get(route.model);
    if (known && known.until > Date.now()) return known.fault;
    const sent = await send(gateway, route, call);
    if (!sent || !lane) return sent?.fault;

    const { fault, lost } = sent;
    const waitMs = backoff(fault, { count, waitedMs, answered: lane.answered, hasFallback: Boolean(route.fallback) });
    gateway.journal.emit({
      type: "call_failed",
      ...call.caller,
      provider: route.provider,
      reason: fault.failed,
      waitMs,
      lost,
    });
    if (waitMs === undefined) {
      const ownFault = fault.kind === "too_large" || fault.kind === "rejected" || fault.kind === "transient";
      if (!ownFault) lane.broken.set(route.model, { fault, until: Date.now() + BROKEN_MS });
      return fault;
    }
    if (fault.kind === "rate_limit") {
      lane.coolUntil = Math.max(lane.coolUntil, Date.now() + (fault.retryAfterMs ?? waitMs));
    }
    waitedMs += waitMs;
    await pause(gateway, call, waitMs);
  }
}
