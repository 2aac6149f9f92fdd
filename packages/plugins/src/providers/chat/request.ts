import { type Message, stringifyJson } from "@wavework/sdk";
import type { ChatCompletionCreateParams, ChatCompletionMessageParam } from "openai/resources/chat/completions";
import type { ReasoningEffort } from "openai/resources/shared";
import { type Api, type ApiRequest, functionTools } from "../api.ts";
import type { Endpoint } from "../endpoint.ts";
import { exchange } from "../exchange.ts";
import { chatReader } from "./reader.ts";
import { echoOf, isSigned, lastInvalidThinking, type Reasoning } from "./reasoning.ts";
import { isJsonObject } from "./tool-calls.ts";

/** The Chat Completions API at one server. */
export const openChat = (endpoint: Endpoint): Api => ({
  send: (apiRequest) =>
    exchange(endpoint, stringifyJson(body(apiRequest)), chatReader(apiRequest.request), apiRequest.signal),
});

function body(apiRequest: ApiRequest): ChatCompletionCreateParams {
  const { request, format, refused, vendor, options } = apiRequest;
  const unsignedUpTo = refused.has("earlier_reasoning") ? Infinity : lastInvalidThinking(request);
  const messages = request.messages.map((message, place) => wireMessage(message, apiRequest, place > unsignedUpTo));
  if (refused.has("role_order")) alternate(messages);
  if (request.instructions) messages.unshift({ role: "system", content: request.instructions });
  const stream = options.stream !== false && !refused.has("stream");
  const body: ChatCompletionCreateParams = { model: request.model, messages, stream };

  if (body.stream && !refused.has("stream_options")) body.stream_options = { include_usage: true };
  if (request.effort !== undefined) body.reasoning_effort = request.effort as ReasoningEffort;
  if (request.temperature !== undefined) body.temperature = request.temperature;
  if (request.maxOutputTokens !== undefined) {
    const newer = (vendor.tokenCap === "max_completion_tokens") !== refused.has("token_cap");
    body[options.token_cap ?? (newer ? "max_completion_tokens" : "max_tokens")] = request.maxOutputTokens;
  }
  if (request.tools.length) body.tools = functionTools(request);
  if (format?.type === "json_schema") {
    const { type, ...json_schema } = format;
    body.response_format = { type, json_schema };
  } else if (format) body.response_format = format;
  return options.body ? { ...options.body, ...body } : body;
}

/** Some chat templates let a user speak only after the assistant has. */
function alternate(messages: ChatCompletionMessageParam[]): void {
  for (let at = messages.length - 1; at > 0; at--) {
    if (messages[at]?.role === "user" && messages[at - 1]?.role !== "assistant") {
      messages.splice(at, 0, { role: "assistant", content: "(no answer yet)" });
    }
  }
}

function wireMessage(
  message: Message,
  { vendor, request, refused }: ApiRequest,
  signatureHolds: boolean,
): ChatCompletionMessageParam {
  if (message.role === "user") return { role: "user", content: message.text };
  if (message.role === "tool") return { role: "tool", tool_call_id: message.call, content: message.text };
  const echo = echoOf(message);
  const tool_calls = message.calls?.map(({ id, name, arguments: text }, index) => ({
    id,
    type: "function" as const,
    // Servers parse earlier calls' arguments, and refuse a history in which they are not JSON.
    function: { name, arguments: isJsonObject(text) ? text : "{}" },
    ...(echo ? echo.calls?.[index] : vendor.foreignCall),
  }));
  // Anthropic refuses text that is only white space.
  const remark = message.text.trim() ? message.text : null;
  return {
    role: "assistant",
    ...(tool_calls?.length ? { content: remark, tool_calls } : { content: message.text }),
    ...(request.tools.length > 0 && vendor.foreignMessage),
    ...(echo?.message && reasoningToSend(echo.message, refused.has("reasoning_text"), signatureHolds)),
  };
}

function reasoningToSend(all: Reasoning, textRefused: boolean, signatureHolds: boolean): Reasoning {
  if (isSigned(all) && !signatureHolds) return {};
  return textRefused ? { ...all, reasoning: undefined, reasoning_content: undefined } : all;
}
