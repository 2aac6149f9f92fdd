// Ollama's OpenAI-compatible APIs cut a prompt that doesn't fit, and answer as if they had not.
import type { ModelFault, ModelReply, ModelRequest } from "@wavework/sdk";
import { promptBytes } from "./request.ts";

const SMALLEST_CONTEXT = 2048;
const BYTES_PER_TOKEN = { usual: 4, most: 8 };

export const couldBeCut = (request: ModelRequest): boolean => promptBytes(request) > SMALLEST_CONTEXT;

/** The fault, if the count of tokens shows that the model read only part of the prompt. */
export function silentCut(request: ModelRequest, { usage }: ModelReply): ModelFault | undefined {
  const read = usage?.input_tokens ?? 0;
  if (read < SMALLEST_CONTEXT / 4) return undefined;
  // A prompt is cut to the size of the context, which is usually a power of two.
  const filled = Number.isInteger(Math.log2(read));
  if (promptBytes(request) <= read * (filled ? BYTES_PER_TOKEN.usual : BYTES_PER_TOKEN.most)) return undefined;
  const failed = `Ollama cut it to ${read} tokens. Use \`type: ollama\` with no \`api\`, or raise OLLAMA_CONTEXT_LENGTH`;
  return { failed, kind: "too_large", begun: true, usage };
}
