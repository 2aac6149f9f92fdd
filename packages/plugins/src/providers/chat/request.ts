import type { Message } from "@wavework/sdk";
import type { ChatCompletionCreateParams, ChatCompletionMessageParam } from "openai/resources/chat/completions";
import type { ReasoningEffort } from "openai/resources/shared";
import type { Api, Call } from "../api.ts";
import { exchange } from "../exchange.ts";
import { chatReader, type Echo } from "./reader.ts";
import { isJsonObject } from "./tool-calls.ts";

export const chat: Api = {
  path: "/chat/completions",
  send: (call) => exchange(call.endpoint, JSON.stringify(body(call)), chatReader(call.request), call.signal),
};

function body(call: Call): ChatCompletionCreateParams {
  const { request, format, refused, vendor, options } = call;
  const messages = request.messages.map((message) => wireMessage(message, call));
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
  if (request.tools.length) {
    body.tools = request.tools.map(({ name, description, input }) => ({
      type: "function",
      function: { name, description, parameters: input },
    }));
  }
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

function wireMessage(message: Message, { vendor, request }: Call): ChatCompletionMessageParam {
  if (message.role === "user") return { role: "user", content: message.text };
  if (message.role === "tool") return { role: "tool", tool_call_id: message.call, content: message.text };
  const echo = message.opaque as Echo | undefined;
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
    ...echo?.message,
  };
}
