import { type Json, type Message, type ModelRequest, parseJson, stringifyJson } from "@wavework/sdk";
import { type ApiRequest, functionTools, wantsStream } from "../api.ts";
import { echoOf } from "../chat/reasoning.ts";
import { isJsonObject } from "../chat/tool-calls.ts";
import { filesIn } from "../files.ts";
import type { Options } from "../options.ts";
import { isObject } from "../strict-schema.ts";

/** Fields of `body` that Chat Completions has at the top, and Ollama has under `options`. */
const SAMPLING = ["temperature", "top_p", "top_k", "min_p", "seed", "stop", "frequency_penalty", "presence_penalty"];
/** An image takes no more of the context than about this much text. */
const IMAGE_BYTES = 12_000;
const THINK: Record<string, string | boolean> = { none: false, minimal: "low", xhigh: "max", ultra: "max" };

/** The request for `/api/chat`. With `truncate` and `shift` off, the server refuses what it would otherwise cut. */
export function ollamaBody(source: ApiRequest, contextSize: number) {
  const { request, format, options } = source;
  const extra = extraFields(options);
  const messages = request.messages.map((message, place) => wireMessage(message, request.messages.slice(0, place)));
  if (request.instructions) messages.unshift({ role: "system", content: request.instructions });
  return {
    ...extra,
    model: request.model,
    messages,
    stream: wantsStream(source),
    truncate: false,
    shift: false,
    ...(request.tools.length > 0 && { tools: functionTools(request) }),
    ...(format && { format: format.type === "json_schema" ? format.schema : "json" }),
    ...(request.effort !== undefined && { think: think(request.effort) }),
    options: {
      ...extra.options,
      num_ctx: contextSize,
      ...(request.temperature !== undefined && { temperature: request.temperature }),
      ...(request.maxOutputTokens !== undefined && { num_predict: request.maxOutputTokens }),
    },
  };
}

/** The option `body`, in Ollama's terms. It may be written for either API. */
export function extraFields({ body = {} }: Options): { options: Record<string, unknown>; [field: string]: unknown } {
  const { options, max_tokens, reasoning, reasoning_effort, response_format, ...rest } = body;
  const entries = Object.entries(rest);
  const sampling = Object.fromEntries(entries.filter(([name]) => SAMPLING.includes(name)));
  if (typeof sampling.stop === "string") sampling.stop = [sampling.stop];
  const effort = fieldOf(reasoning, "effort") ?? reasoning_effort;
  const schema = fieldOf(fieldOf(response_format, "json_schema"), "schema");
  return {
    think: typeof effort === "string" ? think(effort) : undefined,
    format: fieldOf(response_format, "type") === "json_object" ? "json" : schema,
    ...Object.fromEntries(entries.filter(([name]) => !SAMPLING.includes(name))),
    options: { num_predict: max_tokens, ...sampling, ...(isObject(options) && options) },
  };
}

const fieldOf = (value: unknown, name: string): unknown => (isObject(value) ? value[name] : undefined);
const think = (effort: string) => THINK[effort] ?? effort;

function wireMessage(message: Message, earlier: Message[]): Record<string, Json | undefined> {
  if (message.role === "user") {
    const images = filesIn(message).map(({ data }) => data);
    if (!images.length) return { role: "user", content: message.text };
    const content = message.parts?.map((part) => (part.kind === "file" ? "[image]" : part.text)).join("");
    return { role: "user", content, images };
  }
  if (message.role === "tool") {
    const calls = earlier.findLast((each) => each.role === "assistant")?.calls;
    const tool_name = calls?.find(({ id }) => id === message.call)?.name;
    return { role: "tool", content: message.text, tool_call_id: message.call, tool_name };
  }
  const tool_calls = message.calls?.map(({ id, name, arguments: text }) => ({
    id,
    function: { name, arguments: isJsonObject(text) ? parseJson(text) : {} },
  }));
  return { role: "assistant", content: message.text, thinking: echoOf(message)?.message?.reasoning, tool_calls };
}

/** About how many bytes the model is given to read. No token is shorter than a byte. */
export const promptBytes = ({ instructions, messages, tools }: ModelRequest): number =>
  messages.flatMap(filesIn).length * IMAGE_BYTES +
  Buffer.byteLength(
    stringifyJson([instructions, messages.map((message) => ({ ...message, parts: undefined })), tools]),
  );
