import type { Message } from "@wavework/sdk";
import type { ResponseCreateParams, ResponseInputItem } from "openai/resources/responses/responses";
import type { ReasoningEffort } from "openai/resources/shared";
import type { ApiRequest } from "../api.ts";
import type { EchoItem } from "./reader.ts";

export function responsesBody({ request, format, refused, options }: ApiRequest): ResponseCreateParams {
  const input = request.messages.flatMap((message) => wireItems(message, !refused.has("earlier_reasoning")));
  // The prompt cache has a breakpoint after an opening developer message, and none after `instructions`.
  if (request.instructions) input.unshift({ role: "developer", content: request.instructions });
  const body: ResponseCreateParams = {
    ...options.body,
    model: request.model,
    input,
    stream: options.stream !== false && !refused.has("stream"),
    store: false,
  };

  if (request.effort !== undefined) body.reasoning = { ...body.reasoning, effort: request.effort as ReasoningEffort };
  if (request.temperature !== undefined) body.temperature = request.temperature;
  if (request.maxOutputTokens !== undefined) body.max_output_tokens = request.maxOutputTokens;
  if (format) body.text = { ...body.text, format };
  if (request.tools.length) {
    body.tools = request.tools.map(({ name, description, input }) => ({
      type: "function",
      name,
      description,
      parameters: input,
      strict: false,
    }));
    if (!refused.has("encrypted_reasoning")) body.include = ["reasoning.encrypted_content"];
  }
  return body;
}

function wireItems(message: Message, withEcho: boolean): ResponseInputItem[] {
  if (message.role === "user") return [{ role: "user", content: message.text }];
  if (message.role === "tool") return [{ type: "function_call_output", call_id: message.call, output: message.text }];
  const calls = (message.calls ?? []).map(({ id, name, arguments: text }) => ({
    type: "function_call" as const,
    call_id: id,
    name,
    arguments: text,
  }));
  const echo = message.opaque as EchoItem[] | undefined;
  if (!withEcho || !Array.isArray(echo))
    return message.text ? [{ role: "assistant", content: message.text }, ...calls] : calls;
  return echo.flatMap((item): ResponseInputItem[] => {
    if (item.type !== "function_call") return [item];
    const call = calls.shift();
    return call ? [{ ...call, id: item.id }] : [];
  });
}
