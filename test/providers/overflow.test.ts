// The first table's sentences are those that servers send, as their users have reported them.
import { expect, test } from "vitest";
import { modelServer } from "../support/model-server.ts";
import { project } from "../support/project.ts";
import { wire } from "./wire.ts";

async function kindOf(status, message, more = {}) {
  const body = JSON.stringify({ error: { message, type: "invalid_request_error", ...more } });
  const { ask } = await wire((_, response) => response.writeHead(status).end(body));
  return (await ask()).kind;
}

test.each([
  ["OpenAI", 400, "Your input exceeds the context window of this model"],
  ["OpenAI", 400, "Input tokens exceed the configured limit of 272000 tokens."],
  ["Anthropic", 400, "prompt is too long: 213462 tokens > 200000 maximum"],
  ["Anthropic", 400, "input length and `max_tokens` exceed context limit: 187254 + 20000 > 204798"],
  ["vLLM", 400, "max_tokens must be at least 1, got -53."],
  ["LM Studio", 400, "Trying to keep the first 5000 tokens when context the overflows."],
  ["Bedrock", 400, "Input is too long for requested model."],
  ["Gemini", 400, "The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)"],
  ["xAI", 400, "This model's maximum prompt length is 131072 but the request contains 537812 tokens"],
  ["Groq", 400, "Please reduce the length of the messages or completion"],
  [
    "OpenRouter",
    400,
    "This endpoint's maximum context length is 8192 tokens. However, you requested about 9000 tokens",
  ],
  ["Poolside", 400, "Input length 131393 exceeds the maximum allowed input length of 131040 tokens."],
  ["Together", 400, "The input (516368 tokens) is longer than the model's context length (262144 tokens)."],
  ["Copilot", 400, "prompt token count of 9000 exceeds the limit of 8192"],
  ["Mistral", 400, "Prompt contains 200000 tokens and is too large for model with 131072 maximum context length"],
  ["MiniMax", 400, "invalid params, context window exceeds limit"],
  ["Kimi", 400, "Your request exceeded model token limit: 131072 (requested: 200000)"],
  ["DashScope", 400, "Range of input length should be [1, 30720]"],
  ["Z.ai", 400, "Prompt too long"],
  ["Z.ai", 400, "Prompt exceeds max length"],
  ["llama.cpp", 400, "the request exceeds the available context size, try increasing it"],
  ["LM Studio", 400, "tokens to keep from the initial prompt is greater than the context length"],
  ["Ollama", 400, "prompt too long; exceeded max context length by 809 tokens"],
  ["Ollama", 400, "the input length exceeds the context length"],
  ["TGI", 422, "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 8192. Given: 9000"],
  ["DS4", 400, "Prompt has 5,958,968 tokens, but the configured context size is 256,000 tokens"],
  ["vLLM", 400, "You passed 202753 input tokens. However, the model's context length is only 202752 tokens"],
  ["LiteLLM", 503, "Requested token count exceeds the model's maximum context length of 131072 tokens."],
  ["A gateway", 400, "number of input tokens (204703) has exceeded max_prompt_tokens (202752) limit."],
  ["A gateway", 400, "prompt (20000 tokens) leaves no room to answer in the context (16000)"],
  ["A gateway", 400, "Too many tokens in the prompt"],
  ["A gateway", 400, "prompt 超长"],
  ["A stream", 200, "Context length exceeded"],
])("%s says that the prompt is too large: %i %s", async (_, status, message) => {
  expect(await kindOf(status, message)).toBe("too_large");
});

test.each([
  ["rejected", 400, "max_tokens is too large: 99999. This model supports at most 16384 completion tokens"],
  ["rejected", 400, "max_tokens: 99999 > 64000, which is the maximum allowed number of output tokens"],
  ["rejected", 400, "max_tokens exceeds the model's maximum context length"],
  ["rejected", 400, "`max_tokens` is less than the `context_window`, but must be less than or equal to `8192`"],
  ["rejected", 422, "Input validation error: `max_new_tokens` must be <= 4096. Given: 9000"],
  ["rejected", 400, "Invalid 'tools[0].function.name': string too long. Expected a string with maximum length 64"],
  ["rejected", 400, "The image exceeds the maximum size of 5 MB"],
  [
    "rate_limit",
    429,
    "This request would exceed the rate limit of 30,000 input tokens per minute. Reduce the length of the prompt",
  ],
  ["rate_limit", 429, "Too many tokens, please wait before trying again."],
  ["rate_limit", 429, "Token limit exceeded"],
  ["quota", 402, "Prompt tokens limit exceeded: 270000 > 163840"],
  ["transient", 500, "context deadline exceeded"],
])("another fault stays %s: %i %s", async (kind, status, message) => {
  expect(await kindOf(status, message)).toBe(kind);
});

test("a tool loop that overflows drops old results and finishes", async () => {
  const { env } = await modelServer(({ results, text }) => {
    if (text.length > 25_000) {
      return { status: 400, error: "prompt too long; exceeded max context length by 809 tokens" };
    }
    return results.length < 3 ? { tools: [{ name: "read", input: { path: `${results.length}.txt` } }] } : "Read.";
  });
  const page = `${"word ".repeat(20)}\n`.repeat(90);
  const spec = { tasks: [{ specialist: "researcher", prompt: "Read." }] };
  const place = project({ "spec.yaml": spec, "0.txt": page, "1.txt": page, "2.txt": page }, env);
  const { output, stderr } = await place.json("run spec.yaml");
  expect(output).toBe("Read.");
  expect(stderr).toMatch(/dropped \d+ old tool results/);
});
