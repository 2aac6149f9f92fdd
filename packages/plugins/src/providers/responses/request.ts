import { type Message, stringifyJson } from "@wavework/sdk";
import type { ResponseCreateParams, ResponseInputItem } from "openai/resources/responses/responses";
import type { ReasoningEffort } from "openai/resources/shared";
import { type Api, type BodySource, wantsStream } from "../api.ts";
import { type Block, blocksOf, cacheOptions, contentOf } from "../cache-marks.ts";
import type { Endpoint } from "../endpoint.ts";
import { exchange } from "../exchange.ts";
import { filesIn, responsesFile, withFiles } from "../files.ts";
import { type EchoItem, responsesReader } from "./reader.ts";

/** OpenAI's Responses API at one server. */
export const openResponses = (endpoint: Endpoint): Api => ({
  send: (apiRequest) =>
    exchange(endpoint, stringifyJson(responsesBody(apiRequest)), responsesReader(apiRequest), apiRequest),
});

export function responsesBody(source: BodySource): ResponseCreateParams {
  const { request, format, marks, refused, options } = source;
  const withEcho = !refused.has("earlier_reasoning");
  const input = request.messages.flatMap((message, place) => wireItems(message, withEcho, marks?.messages[place]));
  // A developer message can carry a cache mark, and `instructions` cannot.
  if (request.instructions)
    input.unshift({ role: "developer", content: contentOf("input_text", request.instructions, marks?.instructions) });
  const body: ResponseCreateParams = {
    ...options.body,
    model: request.model,
    input,
    stream: wantsStream(source),
    store: false,
    ...cacheOptions(marks, options),
  };

  if (request.serviceTier) body.service_tier = request.serviceTier;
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
  if (request.webSearch) {
    body.tools = [...(body.tools ?? []), { type: "web_search" }];
    body.include = [...(body.include ?? []), "web_search_call.action.sources"];
    // The package's types have this field only for its WebSocket.
    Object.assign(body, { max_tool_calls: request.webSearch.maxSearches });
  }
  return body;
}

function wireItems(message: Message, withEcho: boolean, blocks?: Block[]): ResponseInputItem[] {
  if (filesIn(message).length)
    return [{ role: "user", content: withFiles("input_text", blocks ?? blocksOf(message), responsesFile) }];
  if (message.role === "user") return [{ role: "user", content: contentOf("input_text", message.text, blocks) }];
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
