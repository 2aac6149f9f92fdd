import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { serve } from "./support/model-server.ts";
import { findProgram } from "./support/programs.ts";
import { project, repository } from "./support/project.ts";

const KEY = "sk-test-4f9a1c77e2b04d5a8e31";
const DEFAULTS = ["gpt-6-luna", "gpt-6.2-sol", "gpt-6.3-astra"];
const list = (ids) => [200, JSON.stringify({ data: ids.map((id) => ({ id })) })];
const tasks = [{ prompt: "hi" }];

/** Answers every request with a status and a body. */
async function server([status, body]) {
  const seen = [];
  const url = await serve((request, response) => {
    seen.push({ asked: `${request.method} ${request.url}`, key: request.headers.authorization });
    response.writeHead(status).end(body);
  });
  return { url, seen, env: { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: KEY } };
}

test("with no spec it checks the default tiers, by one request that costs nothing", async () => {
  const { env, seen } = await server(list(DEFAULTS));
  const { run, path } = project({}, env);
  const { code, stdout } = await run("doctor");
  expect(code, stdout).toBe(0);
  expect(seen).toEqual([{ asked: "GET /v1/models", key: `Bearer ${KEY}` }]);
  for (const model of DEFAULTS) expect(stdout).toContain(`"${model}" is listed`);
  expect(stdout).toContain(`Node ${process.versions.node}`);
  expect(stdout).toContain("Ready to run.");
  expect(existsSync(path(".wavework"))).toBe(false);
});

test("with no key it contacts nothing, and says how to set one", async () => {
  const proxy = await server(list([]));
  const { code, stdout } = await project(
    {},
    { OPENAI_BASE_URL: "http://api.openai.com/v1", HTTP_PROXY: proxy.url },
  ).run("doctor");
  expect(code).toBe(2);
  expect(proxy.seen).toEqual([]);
  expect(stdout).toMatch(/OPENAI_API_KEY is not set\n {2}fix: Export it/);
  expect(stdout).toContain("1 problem to fix");
});

test("it goes through the proxy that a run would", async () => {
  const proxy = await server(list(DEFAULTS));
  const { code } = await project({}, { OPENAI_BASE_URL: "http://models.invalid/v1", HTTP_PROXY: proxy.url }).run(
    "doctor",
  );
  expect(code).toBe(0);
  expect(proxy.seen[0].asked).toBe("GET http://models.invalid/v1/models");
});

test.each([
  [
    [401, JSON.stringify({ error: { message: `Incorrect key ${KEY} \u001b[2J` } })],
    2,
    /HTTP 401.*\n {2}fix: set a valid key/,
  ],
  [[200, "<html><title>Sign in</title></html>"], 2, /a web page \(check base_url\)/],
  [[200, '{"data": 3}'], 2, /something other than/],
  [[404, ""], 0, /answers, but lists no models/],
  [list(["gpt-6.2-sun"]), 2, /doesn't list the model "gpt-6.2-sol"\n.*did you mean "gpt-6.2-sun"/],
  [[200, '{"data": [{"id": "a.gguf", "owned_by": "llamacpp"}]}'], 0, /doesn't say which models/],
  [list(["models/gpt-6.2-sol"]), 0, /is listed/],
  [list(["gpt-6.2-sol:latest"]), 0, /is listed/],
])("a server that answers %j gives exit %i", async (answer, exit, said) => {
  const { code, stdout, stderr } = await project({ "spec.yaml": { tasks } }, (await server(answer)).env).run(
    "doctor spec.yaml",
  );
  expect(stdout).toMatch(said);
  expect(code).toEqual(exit);
  expect(stderr).toBe("");
  expect(stdout).not.toContain(KEY);
  expect(stdout).not.toContain("\u001b");
});

test("it checks the config's tiers and fallbacks, and finds every fault at once", async () => {
  const good = await server(list([...DEFAULTS, "small"]));
  const dead = await serve((request) => request.socket.destroy());
  const config = {
    providers: { dead: { base_url: dead }, keyed: { base_url: good.url, api_key: { env: "TEAM_KEY" } } },
    tiers: {
      fast: { model: "small", fallback: "spare" },
      spare: { model: "x", provider: "keyed" },
      far: { model: "x", provider: "dead" },
    },
    specialists: { helper: "helper.md" },
  };
  const files = { "wavework.config.yaml": config, "helper.md": "---\ndescription: Helps.\n---\nHelp.\n" };
  const { code, stdout } = await project(files, good.env).run("doctor");
  for (const part of [
    "config: wavework.config.yaml",
    '"small" is listed',
    "export TEAM_KEY=",
    "the connection broke",
    "2 problems",
  ]) {
    expect(stdout).toContain(part);
  }
  expect(code).toBe(2);
  expect(good.seen).toHaveLength(1);
});

test("a broken config or spec is shown at its place", async () => {
  const { run } = project({
    "wavework.config.yaml": "teirs: {}\n",
    "sub/spec.yaml": `tasks: [{ promt: hi }] # ${KEY}\n`,
  });
  expect((await run("doctor sub/spec.yaml")).stdout).not.toContain(KEY);
  expect(await run("doctor")).toMatchObject({ code: 2, stdout: expect.stringContaining("wavework.config.yaml:1:1") });
  expect(await run("doctor sub/spec.yaml")).toMatchObject({
    code: 2,
    stdout: expect.stringContaining("spec.yaml:1:11"),
  });
});

test("an unknown price is a problem only under a cost cap", async () => {
  const limits = { cost_usd: 1 };
  const priced = { tasks, limits, tiers: { balanced: { price: { input: 1, output: 4 } } } };
  const { run } = project(
    { "a.yaml": { tasks }, "b.yaml": { tasks, limits }, "c.yaml": priced },
    (await server(list(DEFAULTS))).env,
  );
  expect(await run("doctor a.yaml")).toMatchObject({ code: 0, stdout: expect.stringContaining("is unknown") });
  expect(await run("doctor b.yaml")).toMatchObject({ code: 2, stdout: expect.stringContaining("cannot be enforced") });
  expect(await run("doctor c.yaml")).toMatchObject({ code: 0, stdout: expect.stringContaining("$1 in and $4 out") });
});

test("a missing sandbox is a problem only for a spec that it would stop", async () => {
  const writer = { specialist: "executor", prompt: "fix" };
  const files = { "a.yaml": { tasks: [writer] }, "b.yaml": { tasks: [writer, { run: "npm test" }] } };
  const { run, dir } = project(files, (await server(list(DEFAULTS))).env);
  const stdout = expect.stringMatching(/is not installed\n {2}fix: /);
  expect((await run("doctor a.yaml", { env: { PATH: dir } })).stdout).toMatch(/✗.*git is not installed/);
  const kit = project();
  symlinkSync(findProgram("git"), kit.path("git"));
  expect(await run("doctor a.yaml", { env: { PATH: kit.dir } })).toMatchObject({ code: 0, stdout });
  expect(await run("doctor b.yaml", { env: { PATH: kit.dir } })).toMatchObject({ code: 2, stdout });
});

test.skipIf(!findProgram("bwrap"))(
  "a spec that calls no model needs no key, and its commands are not run",
  async () => {
    const { run, path } = project({ "spec.yaml": { tasks: [{ run: "touch ran" }] } });
    expect(await run("doctor spec.yaml")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("the sandbox works"),
    });
    expect(existsSync(path("ran"))).toBe(false);
  },
);

test("it starts the MCP servers, and checks the tools that specialists list", async () => {
  const script = join(repository, "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
  const files = { command: process.execPath, args: [script, "."] };
  const mcp = {
    files,
    absent: { command: "./no-such-server" },
    keyed: { ...files, env: { TOKEN: { env: "MCP_TOKEN" } } },
  };
  const slip = {
    mcp: { files },
    specialists: { a: { tools: ["files/read_fil"] } },
    tasks: [{ specialist: "a", prompt: "hi" }],
  };
  const { run } = project({ "a.yaml": { mcp, tasks }, "b.yaml": slip }, (await server(list(DEFAULTS))).env);
  const { code, stdout } = await run("doctor a.yaml");
  expect(code).toBe(2);
  expect(stdout).toMatch(
    /"files" has \d+ tools\n.*"absent" did not start.*\n {2}fix: .*mcp.absent\n.*MCP_TOKEN is not set/,
  );
  expect(await run("doctor b.yaml")).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('has no tool "read_fil"'),
  });
});
