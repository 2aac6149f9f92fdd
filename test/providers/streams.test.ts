import { setImmediate } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { latch } from "../support/model-server.ts";
import { delta, outcomeOf, readTool, said, sse, wire } from "./wire.ts";

const half = sse(delta({ content: "half" }));

describe("a Chat Completions reply", () => {
  test("is asked for with nothing that the user didn't set, over one socket", async () => {
    const { ask, requests } = await wire(() => said("ok"));
    expect(await ask()).toEqual({ text: "ok" });
    await ask({ instructions: "Be brief.", temperature: 0, effort: "low", maxOutputTokens: 9 });
    const common = { model: "m", stream: true, stream_options: { include_usage: true } };
    expect(requests[0].body).toEqual({ ...common, messages: [{ role: "user", content: "hi" }] });
    expect(requests[1].body).toMatchObject({ temperature: 0, reasoning_effort: "low", max_tokens: 9 });
    expect(requests[1].body.messages[0]).toEqual({ role: "system", content: "Be brief." });
    expect(requests[1].socket).toBe(requests[0].socket);
  });

  test("survives a BOM, CRLF, comments, and packets that split characters", async () => {
    const stream = `\uFEFF: ping\n\n${sse({ choices: [] }, delta({ content: "né 🌊" }, "stop"))}`;
    const { ask } = await wire(async (_, response) => {
      for (const byte of Buffer.from(stream.replaceAll("\n", "\r\n").trimEnd())) {
        response.write(Buffer.of(byte));
        await setImmediate();
      }
      response.end();
    });
    expect(await ask()).toEqual({ text: "né 🌊" });
  });

  test("may come as plain JSON", async () => {
    const message = {
      content: "whole",
      tool_calls: [{ id: "a", function: { name: "read", arguments: { path: "x" } } }],
    };
    expect(await outcomeOf(`\n ${JSON.stringify({ choices: [{ message }] })}`)).toEqual({
      text: "whole",
      calls: [{ id: "a", name: "read", arguments: '{"path":"x"}' }],
    });
  });

  test("is asked for whole, with more fields, if the options say so", async () => {
    const whole = JSON.stringify({ choices: [{ message: { content: "ok" } }] });
    const { ask, requests } = await wire(() => whole, { options: { stream: false, body: { seed: 1, model: "x" } } });
    expect(await ask()).toEqual({ text: "ok" });
    expect(requests[0].body).toEqual({ model: "m", stream: false, seed: 1, messages: expect.any(Array) });
  });

  test("is taken although the server leaves the stream open", async () => {
    const { ask } = await wire((_, response) => response.write(said("ok")));
    expect(await ask()).toEqual({ text: "ok" });
  });

  test.each([
    [delta({ content: "so f" }, "length"), { text: "so f", stop: "cut_off" }],
    [delta({}, "content_filter"), { text: "", stop: "refused" }],
    [delta({ refusal: "No." }, "stop"), { text: "No.", stop: "refused" }],
  ])("says why it stopped: %j", async (chunk, reply) => {
    expect(await outcomeOf(sse(chunk, "[DONE]"))).toEqual(reply);
  });

  test.each([
    [
      "OpenAI",
      { prompt_tokens_details: { cached_tokens: 60, cache_write_tokens: 30 } },
      { cached_tokens: 60, cache_write_tokens: 30 },
    ],
    ["DeepSeek", { prompt_cache_hit_tokens: 64 }, { cached_tokens: 64 }],
    ["Gemini", { total_tokens: 150 }, { output_tokens: 50 }],
    ["OpenRouter", { cost: 0.25 }, { cost_usd: 0.25 }],
    [
      "OpenRouter with an upstream key",
      { cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 1 } },
      { cost_usd: 1.25 },
    ],
  ])("has its usage read as %s counts it", async (_, extra, expected) => {
    const usage = { prompt_tokens: 100, completion_tokens: 5, ...extra };
    const reply = await outcomeOf(sse(delta({ content: "x" }, "stop"), { choices: [], usage }, "[DONE]"));
    expect(reply.usage).toEqual({ input_tokens: 100, output_tokens: 5, ...expected });
  });
});

describe("half a reply is a transient fault", () => {
  test.each([
    ["a clean close", (response) => response.end(half), /before the reply was finished/],
    ["[DONE] with no finish", (response) => response.end(half + sse("[DONE]")), /before the reply was finished/],
    ["a reset", (response) => response.write(half, () => response.destroy()), /connection broke/],
    ["silence", (response) => response.write(half), /idle_timeout of 0.2 s/],
    ["an error chunk", (response) => response.end(half + sse({ error: { message: "died" } })), /died/],
    ["an error finish", (response) => response.end(half + sse(delta({}, "error"), "[DONE]")), /"error"/],
    ["a damaged chunk", (response) => response.end(half + sse("{oops") + said("rest")), /oops/],
  ])("after %s", async (_, end, failed) => {
    const { ask } = await wire((_, response) => end(response), { options: { idle_timeout: "200ms" } });
    expect(await ask()).toEqual({
      kind: "transient",
      begun: true,
      received: expect.any(Number),
      failed: expect.stringMatching(failed),
    });
  });
});

test("a server that never answers meets the first-byte timeout", async () => {
  const { ask } = await wire((body) => (body.model === "m" ? said("ok") : undefined), {
    options: { first_byte_timeout: 1 },
  });
  await ask();
  expect(await ask({ model: "mute" })).toEqual({
    kind: "transient",
    failed: expect.stringContaining("first_byte_timeout"),
  });
});

test("an endless reply is given up", async () => {
  const ping = `: ${"x".repeat(1_000_000)}\n`;
  const { ask } = await wire((_, response) => response.on("drain", () => response.write(ping)).write(ping));
  expect(await ask()).toMatchObject({ kind: "rejected", failed: "the reply is larger than 128 MB" });
});

test("an abort throws its reason and closes the socket", async () => {
  const controller = new AbortController();
  const closed = latch();
  const { ask } = await wire((_, response) => {
    response.on("close", closed.open).write(half, () => controller.abort(new Error("stop")));
  });
  await expect(ask({}, controller.signal)).rejects.toThrow("stop");
  await closed.opened;
});

describe("tool calls", () => {
  const piece = (index, id, name, text) => delta({ tool_calls: [{ index, id, function: { name, arguments: text } }] });
  const none = undefined;

  test.each([
    [
      "interleaved",
      [
        [0, "a", "read", '{"n"'],
        [1, "b", "read", '{"n"'],
        [0, none, none, ":1}"],
        [1, none, none, ":2}"],
      ],
    ],
    [
      "sharing an index",
      [
        [0, "a", "read", '{"n"'],
        [0, none, none, ":1}"],
        [0, "b", "read", '{"n":2}'],
      ],
    ],
    [
      "with no index",
      [
        [none, "a", "read", '{"n"'],
        [none, "b", "read", '{"n":2}'],
        [none, "a", none, ":1}"],
      ],
    ],
    [
      "with no index or id",
      [
        [none, "", "read", '{"n":1}'],
        [none, "", "read", '{"n":2}'],
      ],
    ],
    [
      "sharing an id",
      [
        [0, "a", "read", '{"n":1}'],
        [1, "a", "read", '{"n":2}'],
      ],
    ],
    [
      "repeating their names",
      [
        [0, "a", "read", '{"n"'],
        [0, "a", "read", ":1}"],
        [1, "b", "read", '{"n":2}'],
      ],
    ],
  ])("are told apart when %s", async (_, pieces) => {
    const { calls } = await outcomeOf(sse(...pieces.map((each) => piece(...each)), delta({}, "stop"), "[DONE]"));
    expect(calls.map((call) => call.name + call.arguments)).toEqual(['read{"n":1}', 'read{"n":2}']);
    expect(new Set(calls.map(({ id }) => id).filter(Boolean)).size).toBe(2);
  });

  test("go back with the reasoning and signatures that came with them", async () => {
    const extra_content = { google: { thought_signature: "sig" } };
    const detail = (fields) => ({ type: "reasoning.text", index: 0, ...fields });
    const stream = sse(
      delta({ reasoning_content: "Let me ", reasoning_details: [detail({ text: "Let me ", signature: null })] }),
      delta({ reasoning_content: "look.", reasoning_details: [detail({ text: "look.", signature: "s" })] }),
      piece(0, "a", "read", "{broken"),
      delta({ tool_calls: [{ extra_content }] }, "stop"),
    );
    const { ask, requests } = await wire(() => stream);
    const { text, calls, opaque } = await ask({ tools: [readTool] });
    await ask({ tools: [readTool], messages: [{ role: "assistant", text, calls, opaque }] });
    expect(calls[0].arguments).toBe("{broken");
    expect(requests[1].body.messages[0]).toEqual({
      role: "assistant",
      content: null,
      reasoning_content: "Let me look.",
      reasoning_details: [detail({ text: "Let me look.", signature: "s" })],
      tool_calls: [{ id: "a", type: "function", function: { name: "read", arguments: "{}" }, extra_content }],
    });
  });

  test("are the only reason to keep reasoning", async () => {
    expect(await outcomeOf(sse(delta({ reasoning_content: "Hm." })) + said("ok"))).toEqual({ text: "ok" });
  });
});
