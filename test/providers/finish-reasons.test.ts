import { expect, test } from "vitest";
import { modelServer } from "../support/model-server.ts";
import { project } from "../support/project.ts";
import { message, streamOf } from "./responses-events.ts";
import { delta, outcomeOf, sse, wire } from "./wire.ts";

const overResponses = async (events, request = {}) =>
  (await wire(() => sse(...events), { api: "responses" })).ask(request);

/** The outcome of a reply that ends with a reason, in each API. */
const ENDINGS = {
  streamed: (reason) => outcomeOf(sse(delta({ content: "text" }), delta({}, reason), "[DONE]")),
  whole: (finish_reason) => outcomeOf(JSON.stringify({ choices: [{ message: { content: "text" }, finish_reason }] })),
  async ollama(done_reason) {
    const line = JSON.stringify({ message: { content: "text" }, done: true, done_reason });
    return (await wire(() => line, { type: "ollama" })).ask();
  },
};
const words = (text) => text.split(/\s+/);

test.each(
  words(`stop STOP end end_turn endTurn eos eos_token eogToken stop_sequence stop_word COMPLETE completed finished
  normal tool_calls tool_use TOOL_CALL function_call FINISH_REASON_STOP FINISH_REASON_UNSPECIFIED unknown`),
)("%s is a normal end", async (reason) => {
  for (const ending of Object.values(ENDINGS)) expect(await ending(reason)).toEqual({ text: "text" });
});

test.each([
  ...words("length MAX_TOKENS maxTokens max_output_tokens token_limit").map((each) => [each, "cut_off"]),
  ...words("content_filter SAFETY sensitive SPII guardrail_intervened ERROR_TOXIC").map((each) => [each, "refused"]),
])("%s marks the reply as %s", async (reason, stop) => {
  for (const ending of Object.values(ENDINGS)) expect(await ending(reason)).toEqual({ text: "text", stop });
  expect(await overResponses(streamOf([message("text")], reason))).toMatchObject({ stop });
});

test.each([
  ...words(`repetition repetition_truncation timeout TIME_LIMIT cancelled interrupted truncated incomplete pause_turn
  stopped_early stopped_by_user OTHER LANGUAGE UNEXPECTED_TOOL_CALL TOO_MANY_TOOL_CALLS schema_enforcement_failed
  reasoning_deadline_exceeded max_messages steered FINISH_REASON_OTHER`).map((each) => [each, "stopped_early"]),
  ...words("abort network_error MALFORMED_FUNCTION_CALL").map((each) => [each, "transient"]),
  ...words("model_context_window_exceeded model_length").map((each) => [each, "too_large"]),
])("%s is a fault of the kind %s, which names it", async (reason, kind) => {
  const fault = { kind, begun: true, failed: expect.stringContaining(`"${reason}"`) };
  for (const ending of Object.values(ENDINGS)) expect(await ending(reason)).toMatchObject(fault);
  expect(await overResponses(streamOf([message("text")], reason))).toMatchObject(fault);
});

test("a gateway's stop doesn't hide the true reason", async () => {
  const closed = sse(delta({ content: "half" }, "repetition"), delta({}, "stop"), "[DONE]");
  expect(await outcomeOf(closed)).toMatchObject({ kind: "stopped_early" });
  const beside = (native_finish_reason) =>
    sse({ choices: [{ delta: { content: "text" }, finish_reason: "stop", native_finish_reason }] }, "[DONE]");
  expect(await outcomeOf(beside("repetition"))).toMatchObject({ kind: "stopped_early" });
  expect(await outcomeOf(beside("a-word-of-its-own"))).toEqual({ text: "text" });
});

test('the text "null" is no reason', async () => {
  expect(await outcomeOf(sse(delta({ content: "a" }, "null"), delta({ content: "b" }, "stop")))).toEqual({
    text: "ab",
  });
});

test.each([
  ["its event", { type: "response.incomplete", response: { output: [message("half")] } }],
  ["its item", streamOf([{ ...message("half"), status: "incomplete" }]).at(-1)],
])("a response that is incomplete only by %s is no answer", async (_, event) => {
  expect(await overResponses([event])).toMatchObject({ kind: "stopped_early" });
});

test("a response that is incomplete at its limit, with no reason, is cut off", async () => {
  const event = streamOf([message("half")], "max_output_tokens").at(-1);
  event.response.incomplete_details = null;
  expect(await overResponses([event], { maxOutputTokens: 20 })).toMatchObject({ stop: "cut_off" });
});

test("half an answer is asked for once more, and then fails the task with the server's reason", async () => {
  const { env, requests } = await modelServer(() => ({ text: "and and and", finish: "repetition" }));
  const place = project({ "spec.yaml": { tasks: [{ id: "a", prompt: "Write.", save: "out.md" }] } }, env);
  const { code, tasks } = await place.json("run spec.yaml");
  expect(code).toBe(1);
  expect(tasks.a.reason).toContain('stopped the reply early, with the reason "repetition"');
  expect(requests).toHaveLength(2);
  expect(() => place.read("out.md")).toThrow("ENOENT");
});
