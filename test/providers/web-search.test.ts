import { join } from "node:path";
import { expect, test } from "vitest";
import { staged } from "../support/answers.ts";
import { project, repository } from "../support/project.ts";
import { answered, block, started, stopped, textBlock } from "./messages-events.ts";
import { call, message, reasoning, streamOf } from "./responses-events.ts";
import { recordingServer, sse } from "./wire.ts";

const PAGE = { url: "https://example.com/tides", title: "Tides" };
const LISTED = "Sources:\n- Tides: <https://example.com/tides>";
const specialists = { finder: { tools: ["web_search"] } };
const find = { id: "find", specialist: "finder", prompt: "When is high tide?" };

/** Tokens are free, so that the cost is that of the searches. */
async function at(provider, answer, spec = {}, files = {}) {
  const { url, requests } = await recordingServer(answer);
  const providers = { p: { ...provider, base_url: `${url}/v1` } };
  const tiers = { balanced: { provider: "p", model: "m", price: { input: 0, output: 0 } } };
  return { ...project({ "spec.yaml": { providers, tiers, specialists, tasks: [find], ...spec }, ...files }), requests };
}
const OPENAI = { type: "openai", api: "responses" };
const ANTHROPIC = { type: "anthropic" };

const searchCall = (action) => ({ type: "web_search_call", id: "ws_1", status: "completed", action });
const searched = searchCall({
  type: "search",
  query: "tide",
  sources: [{ type: "url", url: "https://example.com/b" }],
});
const citing = (text, ...pages) => ({
  ...message(""),
  content: [{ type: "output_text", text, annotations: pages.map((page) => ({ type: "url_citation", ...page })) }],
});
const response = (...items) => sse(...streamOf(items));

const RESULT = { type: "web_search_result", ...PAGE, encrypted_content: "sealed" };
const CITATION = { type: "web_search_result_location", ...PAGE, cited_text: "noon", encrypted_index: "i" };
const searchBlocks = (content) => [
  ...textBlock(0, "Let me look."),
  ...block(
    1,
    { type: "server_tool_use", id: "s1", name: "web_search", input: {} },
    { type: "input_json_delta", partial_json: '{"query":"tide"}' },
  ),
  ...block(2, { type: "web_search_tool_result", tool_use_id: "s1", content }),
];
const cited = block(
  3,
  { type: "text", text: "" },
  { type: "citations_delta", citation: CITATION },
  { type: "text_delta", text: "Noon." },
);
const billed = (web_search_requests) => ({ output_tokens: 5, server_tool_use: { web_search_requests } });

test("OpenAI: searches are bounded and billed, and their sources reach the next task and the final answer", async () => {
  const opened = searchCall({ type: "open_page", url: PAGE.url });
  const p = await at(
    OPENAI,
    ({ tools }) =>
      tools ? response(searched, opened, searched, citing("Noon.", PAGE, PAGE)) : response(message("At noon.")),
    { tasks: [find, { needs: "find", prompt: "Sum up." }], limits: { searches: 3 } },
  );
  const { output, usage, sources, tasks } = await p.json("run spec.yaml");
  const [first, second] = p.requests;
  expect(first.body).toMatchObject({ max_tool_calls: 3, tools: [{ name: "give_up" }, { type: "web_search" }] });
  expect(second.text).toContain(PAGE.url);
  expect([tasks.find.output, output]).toEqual([`Noon.\n\n${LISTED}`, `At noon.\n\n${LISTED}`]);
  expect([usage.cost_usd, sources, tasks.find.sources]).toEqual([0.02, [PAGE], [PAGE]]);
  expect([(await p.json("resume")).output, p.requests.length]).toEqual([output, 2]);
});

test("OpenAI: its own count is billed, a search goes back with the turn, and JSON stays as it is", async () => {
  const events = streamOf([reasoning("r"), searched, citing("", PAGE), call("c1", "glob", { pattern: "*" })]);
  events.at(-1).response.tool_usage = { web_search: { num_requests: 4 } };
  const p = await at(
    OPENAI,
    ({ input }) => (input.length > 2 ? response(searched, message('{"at":12}')) : sse(...events)),
    {
      specialists: { finder: { tools: ["web_search", "glob"] } },
      tasks: [{ ...find, schema: { type: "object" } }],
    },
  );
  expect(await p.json("run spec.yaml")).toMatchObject({
    output: { at: 12 },
    usage: { cost_usd: 0.05 },
    sources: [PAGE, { url: "https://example.com/b" }],
  });
  expect(p.requests[1].body.input).toContainEqual(searched);
});

test("a batch's results have each row's sources, under a name that no other column takes", async () => {
  const answer = '{"sources":1}';
  const p = await at(
    OPENAI,
    ({ input }) =>
      JSON.stringify(input).includes("Dover") ? response(searched, citing(answer, PAGE)) : response(message(answer)),
    { inputs: { port: {} }, tasks: [{ ...find, prompt: "Tide at {inputs.port}?", schema: { type: "object" } }] },
    { "rows.csv": "port,sources\nDover,mine\nHull,mine\n" },
  );
  expect((await p.run("fanout spec.yaml --items rows.csv --wait")).code).toBe(0);
  const rows = (await p.run("results --flatten")).stdout.trim().split("\n").map(JSON.parse);
  const same = { row_sources: "mine", status: "done", reason: null, "output.sources": 1 };
  expect(rows).toEqual([
    { port: "Dover", ...same, sources: [PAGE] },
    { port: "Hull", ...same, sources: [] },
  ]);
});

test("Anthropic: a search is bounded and billed, and goes back untouched in a tool loop", async () => {
  const use = block(4, { type: "tool_use", id: "t1", name: "glob", input: { pattern: "*" } });
  const first = sse(started(), ...searchBlocks([RESULT]), ...cited, ...use, ...stopped("tool_use", billed(3)));
  const p = await at(ANTHROPIC, ({ messages }) => (messages.length > 1 ? answered("At noon.") : first), {
    specialists: { finder: { tools: ["web_search", "glob"] } },
  });
  expect(await p.json("run spec.yaml")).toMatchObject({ output: `At noon.\n\n${LISTED}`, usage: { cost_usd: 0.03 } });
  expect(p.requests[0].body.tools.at(-1)).toEqual({ type: "web_search_20250305", name: "web_search", max_uses: 5 });
  expect(p.requests[1].body.messages[1].content.slice(1, 4)).toEqual([
    { type: "server_tool_use", id: "s1", name: "web_search", input: { query: "tide" } },
    { type: "web_search_tool_result", tool_use_id: "s1", content: [RESULT] },
    { type: "text", text: "Noon.", citations: [CITATION] },
  ]);
});

const PENDING = { type: "server_tool_use", id: "s2", name: "web_search", input: { query: "moon" } };
const paused = () =>
  sse(started(), ...searchBlocks([RESULT]), ...cited, ...block(4, PENDING), ...stopped("pause_turn", billed(1)));

test("Anthropic: a paused reply is sent back as it is, and the answer has all its parts, in a recording too", async () => {
  const p = await at(ANTHROPIC, ({ messages }) => (messages.length > 1 ? answered("And at midnight.") : paused()));
  const output = `Let me look.\n\nNoon.\n\nAnd at midnight.\n\n${LISTED}`;
  expect(await p.json("run spec.yaml --record said.yaml")).toMatchObject({
    output,
    usage: { calls: 2, cost_usd: 0.01 },
  });
  const { role, content } = p.requests[1].body.messages.at(-1);
  expect([role, content.length, content.at(-1)]).toEqual(["assistant", 5, PENDING]);
  expect((await p.json("run spec.yaml --replies said.yaml")).output).toBe(output);
});

test("Anthropic: what was said before a pause is no part of an answer in JSON", async () => {
  const tasks = [{ ...find, schema: { type: "object" } }];
  const draft = sse(started(), ...textBlock(0, '{"at":11}'), ...block(1, PENDING), ...stopped("pause_turn"));
  const p = await at(ANTHROPIC, ({ messages }) => (messages.length > 1 ? answered('{"at":12}') : draft), { tasks });
  expect((await p.json("run spec.yaml")).output).toEqual({ at: 12 });
});

test("Anthropic: a reply that only ever pauses ends at the limit on turns", async () => {
  const p = await at(ANTHROPIC, paused, { limits: { turns: 3 } });
  expect(await p.json("run spec.yaml")).toMatchObject({ code: 1, stderr: expect.stringContaining("limits.turns") });
  expect(p.requests).toHaveLength(3);
});

test("Anthropic: an attempt that timed out after a pause is retried afresh", async () => {
  const replies = [paused(), new Promise(() => {}), answered("Noon.")];
  const p = await at(ANTHROPIC, () => replies.shift(), { tasks: [{ ...find, timeout: 2 }] });
  expect((await p.json("run spec.yaml")).code).toBe(0);
  expect(p.requests[2].body.messages).toHaveLength(1);
});

test("Anthropic: a search that failed costs nothing, and has no sources", async () => {
  const error = { type: "web_search_tool_result_error", error_code: "unavailable" };
  const p = await at(ANTHROPIC, () =>
    sse(started(), ...searchBlocks(error), ...textBlock(3, "No luck."), ...stopped("end_turn")),
  );
  expect(await p.json("run spec.yaml")).toMatchObject({ output: "Let me look.\n\nNo luck.", usage: { cost_usd: 0 } });
});

test("a source is listed only as a web address and a plain title, unless the report gives it", async () => {
  const pages = [
    { url: "javascript:x" },
    { url: "https://example.com/a", title: "One\n[two](x) <b>" },
    { url: "https://example.com/ab" },
  ];
  const p = await at(OPENAI, () => response(citing("See https://example.com/ab.", ...pages)));
  expect((await p.json("run spec.yaml")).output).toBe(
    "See https://example.com/ab.\n\nSources:\n- One two (x) b: <https://example.com/a>",
  );
});

test("a spec's own output gets no list of sources", async () => {
  const p = await at(OPENAI, () => response(citing("Noon.", PAGE)), { output: "Done." });
  expect(await p.json("run spec.yaml")).toMatchObject({ output: "Done.", sources: [PAGE] });
});

test.each([
  ["--cost-usd 0.049", 3, 0],
  ["--cost-usd 0.051", 0, 1],
  ["--tokens 100000", 3, 0],
])("with %s, a call is made only if all its searches are covered", async (cap, code, calls) => {
  const p = await at(OPENAI, () => response(searched, message("Noon.")));
  expect([(await p.run(`run spec.yaml ${cap}`)).code, p.requests.length]).toEqual([code, calls]);
});

test("reuse never answers a call that may search", async () => {
  const tasks = [find, { prompt: "No search." }];
  const p = await at(OPENAI, () => response(message("Noon.")), { reuse: true, tasks });
  await p.run("run spec.yaml");
  expect((await p.json("run spec.yaml")).usage).toMatchObject({ calls: 1, reused: 1 });
});

test("a provider with no search is refused before any call, even as a fallback", async () => {
  const direct = await staged({ specialists, tasks: [find] });
  const tiers = { balanced: { provider: "p", model: "m", fallback: "fast" }, fast: { provider: "vllm", model: "m" } };
  for (const p of [direct, await at(OPENAI, () => response(message("Noon.")), { tiers })]) {
    const { code, stderr } = await p.run("run spec.yaml");
    expect([code, stderr, p.requests]).toEqual([2, expect.stringMatching(/no search of its own.*mcp: \{ search/s), []]);
  }
});

test("an agent file's WebSearch is used where there is one, and else left out with a notice", async () => {
  const spec = { specialists: { finder: "finder.md" }, tasks: [find] };
  const files = { "finder.md": "---\nname: finder\ntools: WebSearch, Read\n---\nFind." };
  const able = await at(OPENAI, () => response(message("Noon.")), spec, files);
  await able.run("run spec.yaml");
  expect(able.requests[0].body.tools).toContainEqual({ type: "web_search" });
  const unable = await staged(spec, undefined, files);
  expect(await unable.json("run spec.yaml")).toMatchObject({
    code: 0,
    notices: [expect.stringContaining("no search")],
  });
  expect(JSON.stringify(unable.requests[0].body)).not.toContain("web_search");
});

test("sources are listed in a saved report, but not in a saved file of data", async () => {
  const tasks = ["md", "csv"].map((id) => ({ ...find, id, save: `tide.${id}` }));
  const p = await at(OPENAI, () => response(searched, citing("high,noon", PAGE)), { tasks });
  await p.run("run spec.yaml");
  expect([p.read("tide.md").trim(), p.read("tide.csv").trim()]).toEqual([`high,noon\n\n${LISTED}`, "high,noon"]);
});

const OWN_SEARCH = `export default {
  name: "mine",
  apiVersion: 1,
  tools: { web_search: { description: "Searches the wiki.", readOnly: true, run: () => "Noon." } },
};`;
const FILES_SERVER = join(repository, "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");

test.each([
  ["a plugin's tool", { plugins: ["./mine.mjs"] }, "Searches the wiki."],
  ["an MCP server", { mcp: { web_search: { command: process.execPath, args: [FILES_SERVER, "."] } } }, "web_search__"],
])("%s that is named web_search takes the place of the provider's", async (_, own, offered) => {
  const p = await staged({ ...own, specialists, tasks: [find] }, undefined, { "mine.mjs": OWN_SEARCH });
  expect((await p.run("run spec.yaml")).code).toBe(0);
  expect(JSON.stringify(p.requests[0].body.tools)).toContain(offered);
});
