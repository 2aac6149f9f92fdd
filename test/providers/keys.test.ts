import { expect, test } from "vitest";
import { modelServer } from "../support/model-server.ts";
import { project } from "../support/project.ts";

const VARIABLES = {
  openai: "OPENAI_API_KEY",
  anthropic: "ANTHROPIC_API_KEY",
  gemini: "GEMINI_API_KEY",
  openrouter: "OPENROUTER_API_KEY",
  groq: "GROQ_API_KEY",
  deepseek: "DEEPSEEK_API_KEY",
  ollama: "OLLAMA_API_KEY",
  llamacpp: "LLAMA_API_KEY",
  vllm: "VLLM_API_KEY",
  azure: "AZURE_OPENAI_API_KEY",
};
const keyOf = (name) => `private-key-of-${name}-0123456789`;
const keys = Object.fromEntries(Object.entries(VARIABLES).map(([name, variable]) => [variable, keyOf(name)]));
const account = {
  OPENAI_ORG_ID: "private-org",
  OPENAI_PROJECT_ID: "private-project",
  OPENAI_CUSTOM_HEADERS: "X-A: private",
};

/** Runs one task on each provider, all at one test server, and gives each one's request headers. */
async function headersOf(declared, env = {}) {
  const { url, requests } = await modelServer();
  const each = (make) => Object.fromEntries(Object.keys(declared).map((name) => [name, make(name)]));
  const spec = {
    providers: each((name) => ({ base_url: url, api: "chat", ...declared[name] })),
    tiers: each((name) => ({ provider: name, model: name })),
    tasks: Object.keys(declared).map((tier) => ({ prompt: "Hi.", tier })),
  };
  const { code, stderr } = await project({ "spec.yaml": spec }, { ...keys, ...account, ...env }).run("run spec.yaml");
  expect(code, stderr).toBe(0);
  return Object.fromEntries(requests.map(({ body, headers }) => [body.model, headers]));
}

const privateValues = (headers) => Object.values(headers).filter((value) => value.includes("private"));

test("each preset sends its own key and nothing else", async () => {
  const names = Object.keys(VARIABLES);
  const sent = await headersOf(Object.fromEntries(names.map((type) => [type, { type }])));
  for (const name of names) expect(privateValues(sent[name])).toEqual([`Bearer ${keyOf(name)}`]);
});

test("a provider of another name and address gets only what it is given", async () => {
  const sent = await headersOf(
    {
      bare: { type: "openai" },
      compatible: { type: "openai-compatible" },
      given: { type: "groq", api_key: { env: "MINE" }, headers: { "X-Team": { env: "TEAM" } } },
    },
    { MINE: "my-own-key-0123456789", TEAM: "tides" },
  );
  expect(Object.values(sent).flatMap(privateValues)).toEqual([]);
  expect(sent.bare.authorization).toBeUndefined();
  expect(sent.given).toMatchObject({ authorization: "Bearer my-own-key-0123456789", "x-team": "tides" });
});

test("a malformed key exits 2 before any request, and is not printed", async () => {
  const { env, requests } = await modelServer();
  const place = project({ "spec.yaml": { tasks: [{ prompt: "Hi." }] } }, { ...env, OPENAI_API_KEY: "private\nkey" });
  const { code, stderr } = await place.run("run spec.yaml");
  expect({ code, requests }).toEqual({ code: 2, requests: [] });
  expect(stderr).toContain("OPENAI_API_KEY holds a line break");
  expect(stderr).not.toContain("private");
});

test("a key that the server echoes in its error is neither printed nor stored", async () => {
  const { env } = await modelServer(({ headers }) => ({
    status: 401,
    error: { message: `Bad ${headers.authorization}` },
  }));
  const place = project({ "spec.yaml": { tasks: [{ prompt: "Hi." }] } }, { ...env, ...keys });
  const { code, stdout, stderr } = await place.run("run spec.yaml --json");
  expect(code).toBe(1);
  expect(stderr).toContain("HTTP 401");
  expect(stdout + stderr + place.read(place.journal())).not.toContain(keyOf("openai"));
});

test("prompts meant for a provider that no tier names never go to OpenAI", async () => {
  const [openai, office] = [await modelServer(), await modelServer()];
  const providers = { office: { base_url: office.env.OPENAI_BASE_URL } };
  const run = (spec, flags = "") =>
    project({ "spec.yaml": { providers, ...spec, tasks: [{ prompt: "Private." }] } }, openai.env).run(
      `run spec.yaml${flags}`,
    );
  const calls = () => [openai.requests.length, office.requests.length];

  const unnamed = { tiers: { balanced: "qwen3" } };
  expect(await run(unnamed)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("{ model: qwen3, provider: office }"),
  });
  expect(calls()).toEqual([0, 0]);
  await run(unnamed, " --provider office");
  expect(calls()).toEqual([0, 1]);
  await run({ tiers: { balanced: { model: "qwen3", provider: "openai" } } });
  await run({ tiers: { ...unnamed.tiers, fast: { model: "small", provider: "office" } } });
  await run({ ...unnamed, providers: { ...providers, openai: { concurrency: 2 } } });
  expect(calls()).toEqual([3, 1]);
});

test("nor do prompts meant for a provider in the config, whichever file names the model", async () => {
  const [openai, office] = [await modelServer(), await modelServer()];
  const providers = { office: { base_url: office.env.OPENAI_BASE_URL } };
  const run = (config, spec) =>
    project(
      { "wavework.config.yaml": { providers, ...config }, "spec.yaml": { ...spec, tasks: [{ prompt: "Private." }] } },
      openai.env,
    ).run("run spec.yaml");

  const unnamed = { tiers: { balanced: "gpt-oss" } };
  const refused = { code: 2, stderr: expect.stringContaining("{ model: gpt-oss, provider: office }") };
  expect(await run(unnamed, {})).toMatchObject(refused);
  expect(await run({}, unnamed)).toMatchObject(refused);
  expect(await run(unnamed, { tiers: { balanced: { fallback: "fast" } } })).toMatchObject(refused);
  expect(openai.requests).toHaveLength(0);
  await run({ tiers: { balanced: "gpt-6-luna" } }, {});
  await run(unnamed, { tiers: { balanced: { model: "gpt-oss", provider: "openai" } } });
  await run({ providers: { ...providers, openai: { concurrency: 2 } } }, unnamed);
  expect([openai.requests.length, office.requests.length]).toEqual([3, 0]);
});
