import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { project, repository } from "../support/project.ts";
import { call, failure, message, reasoning, refusal, streamOf } from "./responses-events.ts";
import { readTool, recordingServer, sse, wire } from "./wire.ts";

const overResponses = (answer) => wire(answer, { api: "responses" });

async function runAgainst(answer, spec, env = {}) {
  const { url, requests } = await recordingServer(answer);
  const files = { "spec.yaml": { providers: { openai: { api: "responses" } }, ...spec }, "a.txt": "alpha" };
  const result = await project(files, { OPENAI_BASE_URL: `${url}/v1`, ...env }).json("run spec.yaml");
  return { ...result, requests };
}

test("a run asks for a schema, stores nothing, and counts the cache", async () => {
  const schema = { type: "object", properties: { n: { type: "integer" } }, required: ["n"] };
  const { code, output, usage, requests } = await runAgainst(() => sse(...streamOf([message('{"n":3}')])), {
    tiers: { balanced: { model: "gpt-test", effort: "low", max_output_tokens: 500 } },
    tasks: [{ prompt: "Count.", schema }],
  });
  expect({ code, output }).toEqual({ code: 0, output: { n: 3 } });
  expect(usage).toMatchObject({ calls: 1, input_tokens: 100, cached_tokens: 40, output_tokens: 20 });
  expect(requests[0].url).toBe("/v1/responses");
  expect(requests[0].body).toMatchObject({
    model: "gpt-test",
    stream: true,
    store: false,
    max_output_tokens: 500,
    reasoning: { effort: "low" },
    text: { format: { type: "json_schema", strict: true, schema: { ...schema, additionalProperties: false } } },
  });
  expect(Object.keys(requests[0].body)).not.toContain("tools");
  expect(Object.keys(requests[0].body)).not.toContain("temperature");
});

test("a tool loop replays every turn's items in order", async () => {
  const turns = [
    [reasoning("one"), message("Looking.", "commentary"), call("a", "glob", { pattern: "*.txt" })],
    [reasoning("two"), call("b", "read", { path: "a.txt" })],
    [message("Nearly there.", "commentary"), message("It says alpha.", "final_answer")],
  ];
  const script = [...turns];
  const { code, output, requests } = await runAgainst(() => sse(...streamOf(script.shift())), {
    tasks: [{ specialist: "researcher", prompt: "What do the text files say?" }],
  });
  expect({ code, output }).toEqual({ code: 0, output: "It says alpha." });
  const { input, include, tools } = requests[2].body;
  const result = (call_id, text) => ({ type: "function_call_output", call_id, output: expect.stringContaining(text) });
  expect(input.slice(0, 2).map(({ role }) => role)).toEqual(["developer", "user"]);
  expect(input.slice(2)).toEqual([...turns[0], result("a", "a.txt"), ...turns[1], result("b", "alpha")]);
  expect(include).toEqual(["reasoning.encrypted_content"]);
  expect(tools).toContainEqual(expect.objectContaining({ type: "function", name: "read", strict: false }));
});

test("nothing that the openai package reads from the environment reaches another host", async () => {
  const names = ["ORG_ID", "PROJECT_ID", "ADMIN_KEY"].map((name) => [`OPENAI_${name}`, "leaked-value"]);
  const { code, stderr, requests } = await runAgainst(
    () => sse(...streamOf([message("ok")])),
    { tasks: [{ prompt: "Hi." }] },
    { ...Object.fromEntries(names), OPENAI_CUSTOM_HEADERS: "Authorization: leaked-value", OPENAI_LOG: "debug" },
  );
  expect(code).toBe(0);
  expect(JSON.stringify(requests[0].headers) + stderr).not.toContain("leaked-value");
  expect(requests[0].headers.authorization).toBeUndefined();
});

test.each([
  ["a cut-off", streamOf([message("so f")], "max_output_tokens"), { text: "so f", stop: "cut_off" }],
  ["a filter", streamOf([], "content_filter"), { stop: "refused" }],
  ["a refusal", streamOf([refusal("No.")]), { text: "No.", stop: "refused" }],
  ["no last event", streamOf([message("whole?")]).slice(0, -1), { kind: "transient", begun: true }],
  ["a failed response", failure("response.failed", "server_error"), { kind: "transient", begun: true }],
  ["an error event", failure("error", "insufficient_quota"), { kind: "quota" }],
])("%s is reported as such", async (_, events, outcome) => {
  const { ask } = await overResponses(() => sse(...events));
  expect(await ask()).toMatchObject(outcome);
});

test("a plain JSON response is read, and a failure is sent only once", async () => {
  const { ask, requests } = await overResponses(({ model }, response) =>
    model === "m" ? JSON.stringify(streamOf([message("ok")]).at(-1).response) : response.writeHead(503).end(),
  );
  expect(await ask()).toMatchObject({ text: "ok" });
  expect(await ask({ model: "down" })).toEqual({ kind: "transient", failed: "HTTP 503" });
  expect(requests).toHaveLength(2);
});

test("reasoning that the server didn't hand over is not referred to again", async () => {
  const { ask } = await overResponses(() => sse(...streamOf([reasoning(null), call("a", "read", {})])));
  expect(await ask({ tools: [readTool] })).not.toHaveProperty("opaque");
});

test("the test server's events have the openai package's types", () => {
  const flags = "--ignoreConfig --noEmit --strict --skipLibCheck --module nodenext --target es2023".split(" ");
  const args = ["node_modules/typescript/bin/tsc", ...flags, "test/providers/responses-events.ts"];
  expect(spawnSync(process.execPath, args, { cwd: repository, encoding: "utf8" })).toMatchObject({
    status: 0,
    stdout: "",
  });
});
