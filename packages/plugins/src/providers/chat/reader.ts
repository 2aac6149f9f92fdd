import { type ModelReply, type ModelRequest, parseJson, type TokenUsage } from "@wavework/sdk";
import type { CompletionUsage } from "openai/resources/completions";
import { tokenUsage } from "../api.ts";
import { reportedFault, unreadable } from "../faults.ts";
import { endedBy, isNormalEnd, saysStoppedEarly } from "../finish-reason.ts";
import { type Reader, type ReplyOrFault, UNFINISHED } from "../reply-parser.ts";
import { addReasoning, digestsOf, type Echo, isSigned, type Reasoning } from "./reasoning.ts";
import { addCallDelta, type CallDelta, type DraftCall, finishCalls } from "./tool-calls.ts";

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

interface Choice {
  delta?: Delta;
  message?: Delta;
  finish_reason?: string | null;
  /** OpenRouter's copy of the upstream's reason, which it may have turned into "stop". */
  native_finish_reason?: string | null;
  error?: unknown;
}

/** A chunk or a whole completion, with the fields that compatible servers add. */
interface Chunk {
  choices?: Choice[];
  model?: string;
  system_fingerprint?: string;
  usage?: Usage | null;
  x_groq?: { usage?: Usage };
  error?: unknown;
  object?: string;
}

export function chatReader(request: ModelRequest): Reader {
  let text = "";
  let refusal = "";
  let finish: string | undefined;
  let usage: Usage | undefined;
  let answeredBy: string | undefined;
  let fromOllama = false;
  const calls: DraftCall[] = [];
  const reasoning: Reasoning = {};

  function add(chunk: Chunk, whole: boolean): ReplyOrFault | undefined {
    const choice = chunk.choices?.[0];
    if (chunk.error || chunk.object === "error") return reportedFault(chunk);
    if (choice?.error) return reportedFault(choice);
    usage = chunk.usage ?? chunk.x_groq?.usage ?? usage;
    answeredBy = chunk.model || answeredBy;
    fromOllama ||= chunk.system_fingerprint === "fp_ollama";
    const reason = choice && reasonIn(choice);
    // A gateway may close the stream with a "stop" of its own, after the true reason.
    if (reason && (!finish || isNormalEnd(finish))) finish = reason;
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

  function end(): ReplyOrFault | undefined {
    if (!finish) return undefined;
    const reply: ModelReply = { text: text || refusal, usage: usage && chatUsage(usage), answeredBy };
    if (refusal) reply.stop = "refused";
    if (calls.length) reply.calls = finishCalls(calls, request.messages.length);
    const echo: Echo = {};
    if (Object.keys(reasoning).length) echo.message = reasoning;
    if (isSigned(reasoning)) echo.signedAfter = digestsOf(request).at(-1);
    if (calls.some((call) => call.extra_content)) {
      echo.calls = calls.map(({ extra_content }) => (extra_content ? { extra_content } : null));
    }
    if (echo.message || echo.calls) reply.opaque = echo;
    return { ...endedBy(finish, reply), ...(fromOllama && { fromOllama }) };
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

/** Gemini wraps its errors in a list. A call's arguments may be an object, whose numbers must stay exact. */
function parse(text: string): Chunk {
  const value = text.includes('"arguments"') ? parseJson(text) : JSON.parse(text);
  return Array.isArray(value) ? value[0] : value;
}

function reasonIn({ finish_reason, native_finish_reason: native }: Choice): string | undefined {
  // Some servers send "null" as text while the reply goes on.
  if (!finish_reason || finish_reason === "null") return undefined;
  const reason = String(finish_reason);
  return typeof native === "string" && isNormalEnd(reason) && saysStoppedEarly(native) ? native : reason;
}

function chatUsage(usage: Usage): TokenUsage | undefined {
  const { prompt_tokens: input, completion_tokens, total_tokens, cost } = usage;
  // Gemini counts thinking in the total alone.
  const output = Math.max(completion_tokens, total_tokens - input || 0);
  const cache = usage.prompt_tokens_details ?? { cached_tokens: usage.prompt_cache_hit_tokens };
  // With the user's own upstream key, OpenRouter's cost is only its fee.
  const upstream = (usage.is_byok && usage.cost_details?.upstream_inference_cost) || 0;
  return tokenUsage(input, output, cache, cost == null ? undefined : Number(cost) + Number(upstream));
}
