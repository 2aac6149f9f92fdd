import type { ContentBlock, Message, ToolUseBlock, Usage } from "@anthropic-ai/sdk/resources/messages/messages";
import { type Json, type ModelReply, type ModelRequest, stringifyJson, type TokenUsage } from "@wavework/sdk";
import { tokenUsage } from "../api.ts";
import { isJsonObject } from "../chat/tool-calls.ts";
import { endedBy } from "../finish-reason.ts";
import type { ReplyOrFault } from "../reply-parser.ts";
import { digestOf } from "../signed-thinking.ts";
import { readSearches, textAround } from "./searches.ts";

/** In a stream, a call's arguments come as text, which is kept as the model wrote it. */
export type ReplyBlock = ContentBlock & { json?: string };

export interface WholeMessage extends Partial<Pick<Message, "model" | "stop_reason" | "stop_details">> {
  content: ReplyBlock[];
  usage?: Partial<Usage> & { cost?: number };
}

/** A reply's blocks, to send back in their order. A call's id, name and arguments are already in the message. */
export interface Echo {
  blocks?: (Exclude<ContentBlock, ToolUseBlock> | { type: "tool_use" })[];
  signedAfter?: string;
}

const ECHOED = ["thinking", "redacted_thinking", "server_tool_use", "web_search_tool_result"];

function echoOf({ json, ...block }: ReplyBlock): NonNullable<Echo["blocks"]>[number] {
  if (block.type === "tool_use") return { type: block.type };
  return block.type === "server_tool_use" && json && isJsonObject(json) ? { ...block, input: JSON.parse(json) } : block;
}

/** Reads a whole message, however it arrived. Returns nothing if it doesn't say why it ended. */
export function readMessage(request: ModelRequest, message: WholeMessage): ReplyOrFault | undefined {
  const { content, stop_reason, stop_details, usage, model } = message;
  if (!stop_reason) return undefined;
  const text = textAround(content, request);
  const reply: ModelReply = {
    text: text || (stop_details?.explanation ?? ""),
    usage: usage && usageOf(usage),
    answeredBy: model,
  };

  const uses = content.filter((block) => block.type === "tool_use");
  if (uses.length)
    reply.calls = uses.map(({ id, name, json, input }) => ({
      id,
      name,
      arguments: json || stringifyJson(input ?? {}),
    }));
  if (request.webSearch) readSearches(reply, message);
  // Thinking and searches are needed again only in a tool loop.
  if (request.tools.length && content.some(({ type }) => ECHOED.includes(type))) {
    const blocks = content.map(echoOf);
    const echo: Echo = { blocks, signedAfter: digestOf(request) };
    reply.opaque = echo as Json;
  }
  return stop_reason === "pause_turn" ? { ...reply, paused: true } : endedBy(stop_reason, reply);
}

/** Anthropic's `input_tokens` leaves out what was read from the cache or written to it. */
function usageOf(usage: NonNullable<WholeMessage["usage"]>): TokenUsage | undefined {
  const cached_tokens = usage.cache_read_input_tokens ?? 0;
  const cache_write_tokens = usage.cache_creation_input_tokens ?? 0;
  const input = Number(usage.input_tokens) + cached_tokens + cache_write_tokens;
  return tokenUsage(input, usage.output_tokens, { cached_tokens, cache_write_tokens }, usage.cost);
}
