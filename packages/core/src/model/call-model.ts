import type { ModelFault } from "@wavework/sdk";
import { Failure } from "../control/control.ts";
import { backoff } from "./backoff.ts";
import { describeRoute, type Lane, type Route } from "./routes.ts";
import { type Call, type Gateway, pause, send } from "./send.ts";

const BROKEN_MS = 30_000;
/** So many unexplained refusals in a row mean that a key which worked has been withdrawn. */
const MOST_FORBIDDEN = 20;
/** These say nothing about the next request to the same model. */
const OF_ONE_REQUEST: ModelFault["kind"][] = ["too_large", "rejected", "blocked", "stopped_early", "transient"];

/** Gets one reply into the journal, through retries and fallbacks, or throws a `Failure` or `Halted`. */
export async function callModel(gateway: Gateway, route: Route, call: Call): Promise<void> {
  const fault = await persist(gateway, route, call);
  if (!fault) return;
  const reason = `${fault.failed} (${describeRoute(route)})`;
  if (fault.kind === "auth") throw gateway.control.halt("failed", `the key was rejected: ${reason}`);
  if (fault.kind === "too_large") {
    throw new Failure(`the prompt is too large for the model: ${reason}`, { final: true, kind: "too_large" });
  }
  const refused = fault.kind === "rejected" || fault.kind === "blocked";
  if (route.fallback && !refused) {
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
  if (!OF_ONE_REQUEST.includes(fault.kind)) gateway.journal.emit({ type: "outage", reason });
  // A server may have rejected something in the history, which going on would only send again.
  throw new Failure(reason, { final: true, resumable: !refused || call.messages.length === 1 });
}

/** Tries one route for as long as that is worthwhile. Gives the fault that it gave up on. */
async function persist(gateway: Gateway, route: Route, call: Call): Promise<ModelFault | undefined> {
  const { lane } = route;
  for (let count = 1, waitedMs = 0; ; count++) {
    const known = lane?.broken.get(route.model);
    if (known && known.until > Date.now()) return known.fault;
    const sent = await sendAndNote(gateway, route, call);
    if (!sent || !lane) return sent?.fault;

    const { fault, ended } = sent;
    const waitMs = backoff(fault, { count, waitedMs, answered: lane.answered, hasFallback: Boolean(route.fallback) });
    gateway.journal.emit({
      type: "call_failed",
      ...call.caller,
      ...ended,
      provider: route.provider,
      reason: fault.failed,
      waitMs,
    });
    if (waitMs === undefined) {
      const last = fault.kind === "forbidden" ? { ...fault, kind: await causeOfRefusal(lane, call) } : fault;
      if (!OF_ONE_REQUEST.includes(last.kind))
        lane.broken.set(route.model, { fault: last, until: Date.now() + BROKEN_MS });
      return last;
    }
    if (fault.kind === "rate_limit") {
      lane.coolUntil = Math.max(lane.coolUntil, Date.now() + (fault.retryAfterMs ?? waitMs));
    }
    waitedMs += waitMs;
    await pause(gateway, call, waitMs);
  }
}

/** Sends a request, and keeps what `causeOfRefusal` goes by. */
async function sendAndNote(gateway: Gateway, route: Route, call: Call): ReturnType<typeof send> {
  const { lane } = route;
  const sending = send(gateway, route, call);
  if (!lane) return sending;
  if (!lane.answered) lane.firstRequests.add(sending);
  try {
    const sent = await sending;
    if (!sent) lane.forbidden = 0;
    return sent;
  } finally {
    lane.firstRequests.delete(sending);
  }
}

/** A server that answers other prompts has no quarrel with the key. A refusal comes sooner than their answers do. */
async function causeOfRefusal(lane: Lane, { deadline }: Call): Promise<"blocked" | "auth"> {
  lane.forbidden++;
  if (!lane.answered) await deadline.queued(Promise.allSettled(lane.firstRequests));
  return lane.answered && lane.forbidden < MOST_FORBIDDEN ? "blocked" : "auth";
}
