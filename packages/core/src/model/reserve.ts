import type { ModelFault, ModelRequest, TokenUsage } from "@wavework/sdk";
import type { Account, Amount } from "./account.ts";
import { type Rates, worstCost } from "./prices.ts";

/** The output that a call is allowed under a cap when its tier sets none, and the least worth sending it for. */
const ROOM = { most: 16_384, fair: 2048, least: 64 };
const FAST_TOKENS_A_SECOND = 200;
const FRAMING_TOKENS = { request: 32, message: 8 };

export interface Reservation {
  held: Amount;
  /** The output tokens that it covers. */
  room: number;
}

const sizeOf = ({ instructions, messages, tools, format }: ModelRequest): number =>
  Buffer.byteLength(instructions) +
  messages.reduce(
    (sum, message) => sum + Buffer.byteLength(message.role === "assistant" ? JSON.stringify(message) : message.text),
    0,
  ) +
  (tools.length || format ? Buffer.byteLength(JSON.stringify([tools, format])) : 0);

/** For a server that reports no usage: about four bytes make a token. */
export const estimateUsage = (request: ModelRequest, reply = ""): TokenUsage => ({
  input_tokens: Math.ceil(sizeOf(request) / 4),
  output_tokens: Math.ceil(Buffer.byteLength(reply) / 4),
});

/** A generous guess at what a reply that broke off is billed: by what had arrived, or by how long the model had worked. */
export function lostUsage(request: ModelRequest, { received = 0 }: ModelFault, ms: number): TokenUsage {
  const written = Math.ceil(Math.max(received / 4, (ms / 1000) * FAST_TOKENS_A_SECOND));
  return { ...estimateUsage(request), output_tokens: Math.min(written, request.maxOutputTokens ?? ROOM.most) };
}

/** A guess at what a call is billed if nothing more is ever heard of it, where no cap has reserved its worst case. */
export const unansweredUsage = (request: ModelRequest): TokenUsage => ({
  ...estimateUsage(request),
  output_tokens: Math.min(ROOM.fair, request.maxOutputTokens ?? Infinity),
});

/**
 * Holds a call's worst case: no token is shorter than a byte, and the call will be limited to `room`
 * tokens of output. With no limit of its own it takes a share of what is left, so that `sharers` calls
 * can be under way at once. Gives nothing if the caps leave no room for more than `over` tokens.
 */
export async function reserve(
  account: Account,
  request: ModelRequest,
  { rates, sharers, over = 0 }: { rates?: Rates; sharers: number; over?: number },
): Promise<Reservation | undefined> {
  const input = sizeOf(request) + FRAMING_TOKENS.request + FRAMING_TOKENS.message * request.messages.length;
  const worst = (room: number): Amount => ({ tokens: input + room, cost: rates ? worstCost(rates, input, room) : 0 });
  const perToken = (worst(1e6).cost - worst(0).cost) / 1e6;
  const roomIn = ({ tokens, cost }: Amount, parts: number) => {
    const byCost = perToken > 0 ? (cost / parts - worst(0).cost) / perToken - 1 : worst(0).cost > cost ? 0 : Infinity;
    return Math.floor(Math.min(tokens / parts - input, byCost));
  };

  for (;;) {
    const left = await account.left();
    const share = Math.min(ROOM.most, Math.max(ROOM.fair, roomIn(left, sharers)));
    const wanted = request.maxOutputTokens ?? (over ? Math.max(over * 4, ROOM.most) : share);
    const room = Math.min(wanted, roomIn(left, 1));
    if (room < Math.min(wanted, ROOM.least) || room <= over) return undefined;
    const held = worst(room);
    if (await account.hold(held)) return { held, room };
  }
}
