import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { costOf, priceOf, worstCost } from "./prices.ts";

const openai = { name: "openai", baseUrl: "https://api.openai.com/v1" };
const rates = (model, connection = openai, type = undefined) => priceOf({ model, provider: "p" }, connection, type);

test("a tier's own price comes first", async () => {
  const own = await priceOf({ model: "gpt-6.2-sol", provider: "p", price: { input: 1, output: 3 } }, openai);
  expect(costOf(own, { input_tokens: 1e6, cached_tokens: 5e5, output_tokens: 1e6 })).toBe(4);
});

test("each token is billed once, at its bucket's rate", async () => {
  const usage = { input_tokens: 100_000, cached_tokens: 50_000, cache_write_tokens: 40_000, output_tokens: 1000 };
  expect(costOf(await rates("gpt-6.2-sol"), usage)).toBeCloseTo(0.02 + 0.005 + 0.1 + 0.01, 10);
});

const anthropic = { name: "anthropic", baseUrl: "https://api.anthropic.com/v1" };
const gemini = { name: "gemini", baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai" };

test.each([
  ["gpt-6-luna", 0.1, 0.01, 0.5, openai],
  ["gpt-6.1-terra", 1, 0.05, 5, openai],
  ["gpt-6.2-sol", 2, 0.1, 10, openai],
  ["gpt-6.3-astra", 8, 0.4, 40, openai],
  ["claude-sonnet-5-6", 2, 0.1, 10, anthropic],
  ["claude-opus-5-6-20261221", 4, 0.2, 20, anthropic],
  ["claude-fable-5-2", 8, 0.2, 40, anthropic],
  ["gemini-4-hydrogen", 1.5, 0.075, 7.5, gemini],
  ["models/gemini-4-neon", 3, 0.15, 15, gemini],
  ["gemini-4-carbon", 4, 0.2, 20, gemini],
])("%s costs %d in, %d from the cache and %d out", async (model, input, cached, output, connection) => {
  expect(await rates(model, connection)).toMatchObject({ input, cached, output });
});

test("DeepSeek is reserved at its peak, and billed at the rate of the call's hour", async () => {
  onTestFinished(() => vi.useRealTimers());
  vi.setSystemTime("2027-01-05T12:00:00Z");
  const flash = await rates("deepseek-flash", { name: "deepseek", baseUrl: "https://api.deepseek.com" });
  const usage = { input_tokens: 1e6, output_tokens: 1e6 };
  expect(worstCost(flash, 1e6, 1e6)).toBe(1.5);
  expect(costOf(flash, usage)).toBe(0.75);
  vi.setSystemTime("2027-01-06T02:00:00Z");
  expect(costOf(flash, usage)).toBe(1.5);
});

test("a long prompt raises the price of the whole call", async () => {
  const usage = { input_tokens: 1e6, output_tokens: 1e6 };
  expect(costOf(await rates("gpt-6.2-sol"), usage)).toBe(4 + 15);
  expect(costOf(await rates("gemini-2.5-pro", gemini), usage)).toBe(2.5 + 15);
});

test("only a local server on this machine is free; other prices are unknown", async () => {
  const local = { name: "mine", baseUrl: "http://localhost:11434/v1" };
  expect(worstCost(await rates("qwen3", local, "ollama"), 1e6, 1e6)).toBe(0);
  expect(await rates("qwen3:480b-cloud", local, "ollama")).toBeUndefined();
  expect(await rates("qwen3", { name: "ollama", baseUrl: "https://models.test/v1" })).toBeUndefined();
  expect(await rates("gpt-6.2-sol", local, "openai")).toBeUndefined();
  expect(await rates("no-such-model")).toBeUndefined();
  expect(await rates("gpt-6.2-sol", { name: "plugin" })).toBeUndefined();
});

test("no call costs more than its worst case", async () => {
  const sol = await rates("gpt-6.2-sol");
  const count = fc.nat(600_000);
  const within = (input_tokens, cached_tokens, cache_write_tokens, output_tokens, slack) =>
    costOf(sol, { input_tokens, cached_tokens, cache_write_tokens, output_tokens }) <=
    worstCost(sol, input_tokens + slack, output_tokens) + 1e-12;
  fc.assert(fc.property(count, count, count, count, count, within), { seed: 1 });
});
