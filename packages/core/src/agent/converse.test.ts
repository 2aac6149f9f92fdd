import { describe, expect, test } from "vitest";
import { createControl } from "../control/control.ts";
import { withDeadline } from "../control/deadline.ts";
import { createSlots } from "../control/slots.ts";
import { createJournal } from "../journal/journal.ts";
import { createAccount } from "../model/account.ts";
import { callModel } from "../model/call-model.ts";
import { liveSource } from "../model/live-source.ts";
import { newProviderState } from "../model/provider-state.ts";
import { createRedactor } from "../secrets/redactor.ts";
import { converse } from "./converse.ts";

const KEY = "q7Zr2mXw9Lk4Tb8Vn3Hs";

/** A run with one provider plugin, whose `run` is `answer(request)`. */
function runWith(answer, { tokens } = {}) {
  const env = { SERVICE_API_KEY: KEY };
  const redactor = createRedactor(env);
  const events = [];
  const journal = createJournal({ sink: { append() {}, flush() {} }, redactor, onEvent: (each) => events.push(each) });
  journal.emit({ type: "run_started", format: 2, run: "r", name: "n", spec: "s", inputs: {}, options: {} });
  const account = tokens && createAccount({ tokens, cost: Infinity });
  const gateway = { journal, control: createControl(), env, redactor, account, slots: createSlots(1) };

  const requests = [];
  function run(_options, { request }) {
    requests.push(request);
    return answer(request);
  }
  const state = newProviderState({ provider: { description: "", run }, options: {}, connection: { name: "mine" } });
  const route = { tier: "balanced", provider: "mine", model: "m", source: liveSource(state), takes: () => true };

  const ask = (prompt) =>
    withDeadline(gateway.control, undefined, (deadline) =>
      converse(gateway, {
        caller: { role: "plan" },
        ask: "plan:1",
        recorded: journal.state.asks.get("plan:1") ?? [],
        route,
        deadline,
        instructions: "",
        prompt,
        turns: { left: 2, limit: 2 },
      }),
    );
  const call = (more) =>
    withDeadline(gateway.control, undefined, (deadline) =>
      callModel(gateway, route, {
        caller: { role: "plan" },
        ask: "plan:1",
        deadline,
        instructions: "",
        messages: [{ role: "user", text: "Hi." }],
        tools: [],
        ...more,
      }),
    );
  return { ask, call, requests, events, journal };
}

const echo = ({ messages }) => ({ text: messages[0].text });
const text = (words, more) => ({ kind: "text", text: words, ...more });
const image = (more) => ({ kind: "file", name: "a.png", mediaType: "image/png", data: "AAEC", text: "[a]", ...more });

describe("a prompt in parts", () => {
  const parts = [text("Background.\n\n", { shared: true }), image(), text(" Describe it.")];

  test("reaches the provider as parts", async () => {
    const { ask, requests } = runWith(echo);
    await ask(parts);
    expect(requests[0].messages[0].parts).toEqual(parts);
  });

  test("is whole for a provider that reads only text", async () => {
    expect(await runWith(echo).ask(parts)).toBe("Background.\n\n[a] Describe it.");
  });

  test.each([
    ["in one part", ["a ", `b ${KEY} c`, " d"], ["a ", "b [redacted] c", " d"]],
    ["that is a whole part", ["a ", KEY, " d"], ["a ", "[redacted]", " d"]],
    ["across parts", [`a ${KEY.slice(0, 5)}`, KEY.slice(5, 9), `${KEY.slice(9)} d`], ["a [redacted]", "", " d"]],
    ["in each part", [`${KEY} a`, ` b ${KEY}`], ["[redacted] a", " b [redacted]"]],
  ])("loses a secret %s", async (_, given, sent) => {
    const { ask, requests } = runWith(echo);
    await ask(given.map((words) => text(words)));
    expect(requests[0].messages).toEqual([
      { role: "user", text: sent.join(""), parts: sent.map((each) => text(each)) },
    ]);
  });

  test("loses a secret in a file's name and text", async () => {
    const { ask, requests } = runWith(echo);
    await ask([image({ name: `${KEY}.png`, text: KEY })]);
    expect(requests[0].messages[0].parts).toEqual([image({ name: "[redacted].png", text: "[redacted]" })]);
  });

  test("is not sent if its file could cross the cap", async () => {
    const { ask, requests } = runWith(echo, { tokens: 5000 });
    await expect(ask([image({ width: 4000, height: 3000 })])).rejects.toThrow("out of budget");
    expect(requests).toEqual([]);
  });
});

test("a prompt that is text has no parts", async () => {
  const { ask, requests } = runWith(echo);
  await ask("Hello.");
  expect(requests[0].messages).toStrictEqual([{ role: "user", text: "Hello." }]);
});

describe("a reply that the cap cut off", () => {
  const needsRoom = ({ maxOutputTokens }) =>
    maxOutputTokens < 20_000
      ? { text: "wh", stop: "cut_off", usage: { input_tokens: 1, output_tokens: maxOutputTokens } }
      : { text: "whole" };

  test("is journalled as discarded, and paid for", async () => {
    const { ask, events, journal } = runWith(needsRoom, { tokens: 90_000 });
    await ask("Write.");
    expect(events.filter(({ type }) => type === "call_ended").map(({ discarded }) => discarded)).toEqual([
      true,
      undefined,
    ]);
    expect(journal.state.usage.calls).toBe(2);
  });

  test("is passed over when the conversation is replayed", async () => {
    const { ask, requests } = runWith(needsRoom, { tokens: 90_000 });
    await ask("Write.");
    expect(await ask("Write.")).toBe("whole");
    expect(requests).toHaveLength(2);
  });

  test("is no turn in a journal of format 1 either", () => {
    const { journal } = runWith(needsRoom);
    const usage = { input_tokens: 1, output_tokens: 9 };
    const call = { role: "plan", tier: "balanced", provider: "mine", model: "m", ms: 1, usage };
    journal.emit({ type: "call_ended", ...call, ask: "plan:1~spoiled", reply: { text: "wh", stop: "cut_off" } });
    expect(journal.state.asks.size).toBe(0);
  });
});

describe("a call", () => {
  test("marks the end of its conversation if it offers tools, beside the marks that it asks for", async () => {
    const { call, requests } = runWith(echo);
    await call({});
    await call({ tools: [{ name: "read", description: "", input: {} }], cache: { instructions: [0] } });
    expect(requests.map(({ cache }) => cache)).toEqual([
      { conversation: false },
      { conversation: true, instructions: [0] },
    ]);
  });

  test("keeps each mark in its instructions after the same words, when a secret before it is redacted", async () => {
    const { call, requests } = runWith(echo);
    const shared = `Use ${KEY} here.`;
    await call({ instructions: `${shared} Item 3.`, cache: { instructions: [4, shared.length] } });
    const [{ instructions, cache }] = requests;
    expect(cache.instructions.map((end) => instructions.slice(0, end))).toEqual(["Use ", "Use [redacted] here."]);
  });

  test.each([true, false])(
    "that breaks off may have written to the cache, if it was marked (%s)",
    async (instructions) => {
      const { call, events } = runWith(() => ({ failed: "Cut.", kind: "rejected", begun: true }));
      await expect(call({ cache: { instructions: instructions ? [0] : [] } })).rejects.toThrow("Cut.");
      const { lost } = events.find(({ type }) => type === "call_failed");
      expect(lost.cache_write_tokens).toBe(instructions ? lost.input_tokens : undefined);
    },
  );
});
