import type { Json, ModelReply, ModelRequest, TokenUsage } from "@wavework/sdk";
import type { CompletionUsage } from "openai/resources/completions";
import { tokenUsage } from "../api.ts";
import { type Outcome, type Reader, UNFINISHED } from "../exchange.ts";
import { reportedFault, unreadable } from "../faults.ts";
import { addCallDelta, type CallDelta, type DraftCall, finishCalls } from "./tool-calls.ts";

type Detail = { type?: string; index?: number; text?: string; summary?: string };
type Reasoning = { reasoning_content?: string; reasoning_details?: Detail[]; extra_content?: Json };

/** What a server wants back, on the assistant's message and on each of its calls. */
export type Echo = { message?: Reasoning; calls?: ({ extra_content: Json } | null)[] };

interface Delta extends Reasoning {
  content?: string | { type: string; text?: string }[] | null;
  refusal?: string | null;
  tool_calls?: CallDelta[] | null;
}

interface Usage extends CompletionUsage {
  prompt_cache_hit_tokens?: number;
  cost?: number;
  is_byok?: boolean;
  cost_details?: { upstream_inference_cost?: number };
}

/** A chunk or a whole completion, with the fields that compatible servers add. */
interface Chunk {
  choices?: { delta?: Delta; message?: Delta; finish_reason?: string | null; error?: unknown }[];
  usage?: Usage | null;
  x_groq?: { usage?: Usage };
  error?: unknown;
  object?: string;
}

const CUT_OFF = /length|max_tokens|context_window/i;
const REFUSED = /content_filter|refusal|safety|recitation|prohibited|blocklist/i;
const BROKEN = /error|abort|insufficient_system_resource|malformed/i;

export function chatReader(request: ModelRequest): Reader {
  let text = "";
  let refusal = "";
  let finish: string | undefined;
  let usage: Usage | undefined;
  const calls: DraftCall[] = [];
  const reasoning: Reasoning = {};

  function add(chunk: Chunk, whole: boolean): Outcome | undefined {
    const choice = chunk.choices?.[0];
    if (chunk.error || chunk.object === "error") return reportedFault(chunk);
    if (choice?.error) return reportedFault(choice);
    usage = chunk.usage ?? chunk.x_groq?.usage ?? usage;
    if (choice?.finish_reason) finish = choice.finish_reason;
    const delta = choice?.delta ?? choice?.message;
    if (!delta) return undefined;

    const { content } = delta;
    if (typeof content === "string") text += content;
    else if (content) for (const part of content) if (part.type === "text") text += part.text ?? "";
    if (delta.refusal) refusal += delta.refusal;
    if (delta.tool_calls) {
      for (const [index, call] of delta.tool_calls.entries()) addCallDelta(calls, whole ? { ...call, index } : call);
    }
    // Servers ask for their reasoning back only in a tool loop.
    if (request.tools.length) addReasoning(reasoning, delta);
    return undefined;
  }

  function end(): Outcome | undefined {
    if (!finish) return undefined;
    if (BROKEN.test(finish)) return { failed: `the reply ended with ${JSON.stringify(finish)}`, kind: "transient" };
    const reply: ModelReply = { text: text || refusal, usage: usage && chatUsage(usage) };
    if (refusal || REFUSED.test(finish)) reply.stop = "refused";
    else if (CUT_OFF.test(finish)) reply.stop = "cut_off";
    if (calls.length) reply.calls = finishCalls(calls, request.messages.length);
    const echo: Echo = {};
    if (Object.keys(reasoning).length) echo.message = reasoning;
    if (calls.some((call) => call.extra_content)) {
      echo.calls = calls.map(({ extra_content }) => (extra_content ? { extra_content } : null));
    }
    if (echo.message || echo.calls) reply.opaque = echo;
    return reply;
  }

  return {
    event: (data) => (data.startsWith("[DONE]") ? (end() ?? UNFINISHED) : add(parse(data), false)),
    end,
    received: () => calls.reduce((sum, call) => sum + call.arguments.length, text.length),
    whole(body) {
      const completion = parse(body);
      if (completion.choices?.[0]?.message) finish = "stop";
      return add(completion, true) ?? end() ?? unreadable(body);
    },
  };
}

/** Gemini wraps its errors in a list. */
function parse(text: string): Chunk {
  const value = JSON.parse(text);
  return Array.isArray(value) ? value[0] : value;
}

function addReasoning(reasoning: Reasoning, delta: Delta): void {
  if (typeof delta.reasoning_content === "string") {
    reasoning.reasoning_content = (reasoning.reasoning_content ?? "") + delta.reasoning_content;
  }
  if (delta.extra_content) reasoning.extra_content = delta.extra_content;
  for (const detail of delta.reasoning_details ?? []) {
    reasoning.reasoning_details ??= [];
    const last = reasoning.reasoning_details.at(-1);
    const key = detail.type === "reasoning.text" ? "text" : detail.type === "reasoning.summary" ? "summary" : undefined;
    if (key && last && last.type === detail.type && last.index === detail.index) {
      const filled = Object.fromEntries(Object.entries(detail).filter(([, value]) => value));
      Object.assign(last, filled, { [key]: (last[key] ?? "") + (detail[key] ?? "") });
    } else reasoning.reasoning_details.push(detail);
  }
}

function chatUsage(usage: Usage): TokenUsage | undefined {
  const { prompt_tokens: input, completion_tokens, total_tokens, cost } = usage;
  // Gemini counts thinking in the total alone.
  const output = Math.max(completion_tokens, total_tokens - input || 0);
  const cache = usage.prompt_tokens_details ?? { cached_tokens: usage.prompt_cache_hit_tokens };
  // With the user's own upstream key, OpenRouter's cost is only its fee.
  const upstream = (usage.is_byok && usage.cost_details?.upstream_inference_cost) || 0;
  return tokenUsage(input, output, cache, typeof cost === "number" ? cost + upstream : undefined);
}
