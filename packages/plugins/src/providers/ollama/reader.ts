import { type ModelReply, type ModelRequest, parseJson } from "@wavework/sdk";
import { tokenUsage } from "../api.ts";
import type { Echo } from "../chat/reasoning.ts";
import { addCallDelta, type CallDelta, type DraftCall, finishCalls } from "../chat/tool-calls.ts";
import { reportedFault, unreadable } from "../faults.ts";
import { endedBy } from "../finish-reason.ts";
import { type Reader, type ReplyOrFault, UNFINISHED } from "../reply-parser.ts";

/** One line of a stream, or a whole reply. */
interface Line {
  message?: { content?: string; thinking?: string; tool_calls?: CallDelta[] };
  model?: string;
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  eval_count?: number;
  error?: unknown;
}

export function ollamaReader(request: ModelRequest, streamed: boolean): Reader {
  let text = "";
  let thinking = "";
  const calls: DraftCall[] = [];

  function add(json: string): ReplyOrFault | undefined {
    const line = parseJson(json) as Line;
    if (line.error) return reportedFault(line);
    if (!line.message && !line.done) return unreadable(json);
    text += line.message?.content ?? "";
    thinking += line.message?.thinking ?? "";
    // Each call comes whole.
    for (const call of line.message?.tool_calls ?? []) addCallDelta(calls, { ...call, index: calls.length });
    return line.done ? finish(line) : undefined;
  }

  function finish({ model, done_reason, prompt_eval_count = 0, eval_count }: Line): ReplyOrFault {
    const reply: ModelReply = { text, usage: tokenUsage(prompt_eval_count, eval_count), answeredBy: model };
    if (calls.length) reply.calls = finishCalls(calls, request.messages.length);
    // In the form that Chat Completions has, since a conversation may have begun there.
    if (thinking && request.tools.length) reply.opaque = { message: { reasoning: thinking } } satisfies Echo;
    return endedBy(done_reason || "stop", reply);
  }

  return {
    byLines: streamed,
    event: add,
    end: () => undefined,
    received: () => text.length + thinking.length,
    whole: (body) => add(body) ?? UNFINISHED,
  };
}
