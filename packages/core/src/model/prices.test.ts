import fc from "fast-check";
import { expect, test } from "vitest";
import { costOf, priceOf, worstCost } from "./prices.ts";

const openai = { name: "openai", baseUrl: "https://api.openai.com/v1" };
const rates = (model, connection = openai, type = undefined) => priceOf({ model, provider: "p" }, connection, type);

test("a tier's own price comes first", async () => {
  const own = await priceOf({ model: "gpt-6.2-sol", provider: "p", price: { input: 1, output: 3 } }, openai);
  expect(costOf(own, { input_tokens: 1e6, cached_tokens: 5e5, output_tokens: 1e6 })).toBe(4);
});

test("each token is billed once, at its bucket's rate", async () => {
  const usage = { input_tokens: 100_000, cached_tokens: 50_000, cache_write_tokens: 40_000, output_tokens: 1000 };
  expect(costOf(await rates("gpt-6.2-sol"), usage)).toBeCloseTo(0.02 + 0.01 + 0.1 + 0.01, 10);
});

test("a long prompt raises the price of the whole call", async () => {
  const gemini = { name: "gemini", baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai" };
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
