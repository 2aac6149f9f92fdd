// The events of OpenAI's Responses API. The compiler holds this file to the openai package's own types.
import type {
  Response,
  ResponseError,
  ResponseOutputItem,
  ResponseOutputMessage,
  ResponseStreamEvent,
} from "openai/resources/responses/responses";

export const message = (text: string, phase?: ResponseOutputMessage["phase"]): ResponseOutputMessage => ({
  type: "message",
  id: "msg_1",
  role: "assistant",
  status: "completed",
  phase,
  content: [{ type: "output_text", text, annotations: [] }],
});

export const refusal = (refusal: string): ResponseOutputMessage => ({
  ...message(""),
  content: [{ type: "refusal", refusal }],
});

export const reasoning = (encrypted_content: string | null): ResponseOutputItem => ({
  type: "reasoning",
  id: `rs_${encrypted_content}`,
  summary: [],
  encrypted_content,
});

export const call = (call_id: string, name: string, input: object): ResponseOutputItem => ({
  type: "function_call",
  id: `fc_${call_id}`,
  call_id,
  name,
  arguments: JSON.stringify(input),
});

const response = (fields: Partial<Response>): Response => ({
  id: "resp_1",
  object: "response",
  created_at: 0,
  model: "gpt-test",
  status: "in_progress",
  output: [],
  output_text: "",
  error: null,
  incomplete_details: null,
  instructions: null,
  metadata: null,
  parallel_tool_calls: true,
  temperature: null,
  tool_choice: "auto",
  tools: [],
  top_p: null,
  ...fields,
});

const created: ResponseStreamEvent = { type: "response.created", sequence_number: 0, response: response({}) };

/** A whole stream, which is incomplete if a reason is given. */
export function streamOf(output: ResponseOutputItem[], reason?: Response.IncompleteDetails["reason"]) {
  const events: ResponseStreamEvent[] = [created];
  const next = () => ({ sequence_number: events.length });
  for (const [output_index, item] of output.entries()) {
    const early = item.type === "reasoning" ? { ...item, encrypted_content: "unfinished" } : item;
    events.push({ type: "response.output_item.added", ...next(), output_index, item: early });
    const part = item.type === "message" ? item.content[0] : undefined;
    if (part?.type === "output_text") {
      const place = { output_index, item_id: "msg_1", content_index: 0 };
      events.push({ type: "response.output_text.delta", ...next(), ...place, delta: part.text, logprobs: [] });
    }
    events.push({ type: "response.output_item.done", ...next(), output_index, item });
  }
  const status = reason ? "incomplete" : "completed";
  const usage = {
    input_tokens: 100,
    input_tokens_details: { cached_tokens: 40, cache_write_tokens: 0 },
    output_tokens: 20,
    output_tokens_details: { reasoning_tokens: 12 },
    total_tokens: 120,
  };
  const last = response({ status, output, usage, incomplete_details: reason ? { reason } : null });
  events.push({ type: `response.${status}`, ...next(), response: last });
  return events;
}

export function failure(type: "error" | "response.failed", code: ResponseError["code"]): ResponseStreamEvent[] {
  const error = { code, message: "It went wrong." };
  return [
    created,
    type === "error"
      ? { type, sequence_number: 1, ...error, param: null }
      : { type, sequence_number: 1, response: response({ status: "failed", error }) },
  ];
}
