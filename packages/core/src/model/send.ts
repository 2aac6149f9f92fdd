import { setTimeout as sleep } from "node:timers/promises";
import type { Caller, Message, ModelFault, ModelReply, ModelRequest, TokenUsage } from "@wavework/sdk";
import type { Control } from "../control/control.ts";
import type { Deadline } from "../control/deadline.ts";
import type { Slots } from "../control/slots.ts";
import { messageOf } from "../diagnostics/diagnostic.ts";
import type { Journal } from "../journal/journal.ts";
import { amountOf } from "../journal/spending.ts";
import type { EventOf } from "../journal/state.ts";
import type { Redactor } from "../secrets/redactor.ts";
import type { Env } from "../spec/secrets.ts";
import { type Account, NOTHING } from "./account.ts";
import { costOf } from "./prices.ts";
import { redactForModel } from "./redact-for-model.ts";
import { estimateUsage, lostUsage, type Reservation, reserve, unansweredUsage } from "./reserve.ts";
import type { Lane, Route } from "./routes.ts";
import type { Script } from "./scripted.ts";

/** What every model call of a run goes through. */
export interface Gateway {
  journal: Journal;
  control: Control;
  env: Env;
  redactor: Redactor;
  /** Present when there is a cap. */
  account?: Account;
  /** Those that are taken say how many calls share what the account has left. */
  slots: Slots;
  script?: Script;
}

export interface Call extends Pick<ModelRequest, "instructions" | "tools" | "format"> {
  caller: Caller;
  ask: string;
  /** `from` names the model that wrote an assistant message. */
  messages: (Message & { from?: string })[];
  deadline: Deadline;
  /** Multiplies the tier's output limit. */
  roomier?: number;
}

/** Ends the name of a conversation that holds only replies cut short by a cap. They are paid for, and not used. */
export const SPOILED = "~spoiled";

export const authorOf = ({ provider, model }: { provider: string; model: string }): string => `${provider} ${model}`;

export function pause({ control }: Gateway, { deadline }: Call, ms: number): Promise<void> {
  const timer = new AbortController();
  return deadline.queued(control.unlessHalted(sleep(ms, undefined, timer))).finally(() => timer.abort());
}

/** Sends one request when the provider has room for it and the caps cover it, and journals its reply. */
export async function send(
  gateway: Gateway,
  route: Route,
  call: Call,
  over?: number,
): Promise<{ fault: ModelFault; ended: Pick<EventOf<"call_failed">, "call" | "tier" | "usage" | "lost"> } | undefined> {
  const { journal, control, account } = gateway;
  const { lane } = route;
  const request = requestFor(gateway, route, call);
  const turn = lane?.slots?.take();
  if (turn) await call.deadline.queued(turn);
  let reservation: Reservation | undefined;
  let spent: TokenUsage | undefined;
  try {
    if (account) reservation = await call.deadline.queued(cover(gateway, account, route, request, over));
    while (lane && lane.coolUntil > Date.now()) {
      await pause(gateway, call, lane.coolUntil - Date.now() + Math.random() * 100);
    }
    control.proceed();
    call.deadline.signal.throwIfAborted();
    const id = lane && journal.state.events + 1;
    if (id) {
      const atStake = reservation?.held ?? amountOf(priced(route, unansweredUsage(request)));
      journal.emit({ type: "call_started", ...call.caller, call: id, atStake });
    }
    journal.flush();
    // The flush halts the run if the disk is full.
    control.proceed();

    const startedAt = Date.now();
    const limited = reservation ? { ...request, maxOutputTokens: reservation.room } : request;
    const scripted = gateway.script?.(call.caller, journal.state);
    const result = scripted?.reply ?? (await transmit(gateway, lane, limited, call.deadline.signal));
    if ("failed" in result) {
      const used = result.usage ?? (result.begun ? lostUsage(limited, result, Date.now() - startedAt) : undefined);
      spent = used && priced(route, used);
      const ended = result.usage ? { call: id, tier: route.tier, usage: spent } : { call: id, lost: spent };
      if (!call.deadline.signal.aborted) return { fault: result, ended };
      journal.emit({ type: "call_failed", ...call.caller, ...ended, provider: route.provider, reason: result.failed });
      throw call.deadline.signal.reason;
    }

    const { usage, answeredBy, ...reply } = result;
    spent = priced(route, usage ?? estimateUsage(request, reply.text + JSON.stringify(reply.calls ?? "")));
    const room = reservation?.room ?? Infinity;
    const cutByCap = reply.stop === "cut_off" && room !== request.maxOutputTokens && spent.output_tokens >= room * 0.9;
    if (lane) lane.answered = true;
    journal.emit({
      type: "call_ended",
      ...call.caller,
      call: id,
      ask: cutByCap ? call.ask + SPOILED : call.ask,
      tier: route.tier,
      provider: route.provider,
      model: route.model,
      answeredBy,
      ms: Date.now() - startedAt,
      reply,
      usage: spent,
      estimated: usage ? undefined : true,
      scripted: scripted && { list: scripted.list, entry: scripted.entry },
    });
    if (!cutByCap) return undefined;
  } finally {
    lane?.slots?.release();
    if (reservation) await account?.settle(reservation.held, spent ? amountOf(spent) : NOTHING);
  }
  return send(gateway, route, call, reservation?.room);
}

/** Counts money that was spent with no reservation. Once that has used up the cap, nothing more is started. */
export async function chargeOutside({ control }: Gateway, account: Account, cost: number): Promise<void> {
  const held = { ...NOTHING };
  if (await account.hold(held)) await account.settle(held, { tokens: 0, cost });
  const left = await account.left();
  if (left.cost <= 0) control.halt("stopped", `out of budget: the cap of $${account.caps.cost} (--cost-usd) is spent`);
}

async function cover(
  { control, slots }: Gateway,
  account: Account,
  { rates }: Route,
  request: ModelRequest,
  over?: number,
): Promise<Reservation> {
  control.proceed();
  const reservation = await reserve(account, request, { rates, sharers: Math.max(1, slots.taken()), over });
  if (reservation) return reservation;
  const { tokens, cost } = account.caps;
  const caps = [tokens < Infinity && `${tokens} tokens (--tokens)`, cost < Infinity && `$${cost} (--cost-usd)`];
  throw control.halt(
    "stopped",
    `out of budget: the next call could cross the cap of ${caps.filter(Boolean).join(" or ")}`,
  );
}

/** Never throws, and never gives a reply once the call has been abandoned. */
async function transmit(
  { env }: Gateway,
  lane: Lane | undefined,
  request: ModelRequest,
  signal: AbortSignal,
): Promise<ModelReply | ModelFault> {
  let result: ModelReply | ModelFault | undefined;
  try {
    result = await lane?.provider.run(lane.options, { request, connection: lane.connection, env, signal });
  } catch (error) {
    result = { failed: messageOf(error), kind: "rejected" };
  }
  if (signal.aborted) return { failed: messageOf(signal.reason), kind: "transient", begun: true };
  if (result && ("failed" in result || typeof result.text === "string")) return result;
  return { failed: "the provider gave neither {text} nor {failed}", kind: "rejected" };
}

/** Every request passes through here, so this is where secrets are kept from models. */
function requestFor(gateway: Gateway, route: Route, call: Call): ModelRequest {
  const { instructions, messages, tools, format, roomier = 1 } = call;
  const { model, effort, temperature, max_output_tokens: limit } = route;
  const redact = (text: string) => redactForModel(gateway, text);
  const sent = messages.map((message): Message => {
    if (message.role !== "assistant") return { ...message, text: redact(message.text) };
    const { text, calls, opaque, from } = message;
    // A model's own words go back to it as they were: they may be signed.
    if (from === authorOf(route)) return { role: "assistant", text, calls, opaque };
    const redactedCalls = calls?.map((each) => ({ ...each, arguments: redact(each.arguments) }));
    return { role: "assistant", text: redact(text), calls: redactedCalls };
  });
  return {
    model,
    instructions: redact(instructions),
    messages: sent,
    tools,
    format,
    effort,
    temperature,
    maxOutputTokens: limit && limit * roomier,
  };
}

/** The user's price comes first, then the cost that the provider reported, then our table. */
function priced({ lane, price, rates }: Route, usage: TokenUsage): TokenUsage {
  if (!lane) return { ...usage, cost_usd: 0 };
  if (!rates || (usage.cost_usd !== undefined && !price)) return usage;
  return { ...usage, cost_usd: costOf(rates, usage) };
}
