// A real Ollama server with random weights. Each letter of a prompt is one token to that model.
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { findProgram } from "./support/programs.ts";
import { project, repository } from "./support/project.ts";

const ollama = findProgram("ollama");
const LARGEST_CONTEXT = 32_768;
/** Twice the context that the server gives by default. */
const LONG = "x".repeat(8200);
/** Random weights may say nothing at all, unless a schema makes them speak. */
const schema = { type: "object", properties: { mood: { enum: ["calm", "rough"] } }, required: ["mood"] };
const asking = (...prompts) => prompts.map((prompt) => ({ prompt, schema }));
/** Ollama lets a model have tools only if its template mentions them. */
const MODELFILE = `FROM ./random.gguf
PARAMETER num_thread 1
PARAMETER seed 1
TEMPLATE """{{ range .Tools }}{{ .Function.Name }} {{ end }}{{ range .Messages }}{{ .Role }}: {{ .Content }}
{{ range .ToolCalls }}<call>{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}
{{ end }}assistant: """
`;

describe.skipIf(!ollama)("Ollama", () => {
  let dir = "";
  let host = "";
  let log = "";
  let server = null;
  // Ollama asks ollama.com for lists of models unless OLLAMA_NO_CLOUD is set. Any such request would end here.
  const outbound = [];
  const proxy = createServer();
  for (const event of ["request", "connect"]) {
    proxy.on(event, ({ url, socket }) => {
      outbound.push(url);
      socket.destroy();
    });
  }

  beforeAll(async () => {
    dir = mkdtempSync(join(tmpdir(), "wavework-ollama-"));
    execFileSync(process.execPath, [join(repository, "test/support/random-gguf.mjs"), join(dir, "random.gguf")]);
    writeFileSync(join(dir, "Modelfile"), MODELFILE);
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    const sink = `http://127.0.0.1:${proxy.address().port}`;
    const env = { HOME: dir, OLLAMA_NO_CLOUD: "1", HTTP_PROXY: sink, HTTPS_PROXY: sink };
    server = spawn(ollama, ["serve"], {
      env: { ...env, OLLAMA_HOST: "127.0.0.1:0", OLLAMA_CONTEXT_LENGTH: "4096" },
      stdio: ["ignore", "ignore", "pipe"],
      // In a group of its own, so that the processes which hold its models end with it.
      detached: true,
    });
    server.stderr.on("data", (text) => (log += text));
    host = await vi.waitUntil(() => /Listening on (\S+) /.exec(log)?.[1], { timeout: 60_000 });
    await promisify(execFile)(ollama, ["create", "random"], { cwd: dir, env: { ...env, OLLAMA_HOST: host } });
  });

  afterAll(() => {
    if (server) process.kill(-server.pid, "SIGKILL");
    proxy.close();
    rmSync(dir, { recursive: true, force: true });
  });

  function setUp(tasks, { provider = { type: "ollama" }, model = "random" } = {}) {
    const tiers = { balanced: { provider: "local", model, max_output_tokens: 2000 } };
    return project({ "spec.yaml": { providers: { local: provider }, tiers, tasks } }, { OLLAMA_HOST: host });
  }
  const run = (tasks, settings) => setUp(tasks, settings).json("run spec.yaml");
  const loads = () => log.split("Operation:commit").length - 1;

  test("reads all of a long prompt, and doesn't load the model again for later calls or runs", async () => {
    const { code, stderr, usage } = await run(asking(LONG, "Shorten {previous}"));
    expect(code, stderr).toBe(0);
    expect(usage.input_tokens).toBeGreaterThan(LONG.length);
    expect(usage.cost_usd).toBe(0);
    // This model's tokens are shorter than any guess, so the first size is refused.
    expect(loads()).toBe(2);
    expect((await run(asking("One.", "x".repeat(3000)))).code).toBe(0);
    expect(loads()).toBe(2);
  });

  test("reads all of a long prompt when it is declared as any compatible server", async () => {
    const provider = { type: "openai-compatible", base_url: `http://${host}/v1` };
    const { code, stderr, usage } = await run(asking(LONG), { provider });
    expect(code, stderr).toBe(0);
    expect(usage.input_tokens).toBeGreaterThan(LONG.length);
  });

  test.each(["chat", "responses"])("fails a prompt that it has visibly cut, with `api: %s`", async (api) => {
    const { tasks } = await run([{ id: "big", prompt: "x".repeat(48_000) }], { provider: { type: "ollama", api } });
    expect(tasks.big.reason).toMatch(/Ollama cut it to \d+ tokens/);
  });

  test("fails a prompt past the model's own context, with that reason and no retry", async () => {
    const { tasks } = await run([{ id: "big", prompt: "x".repeat(48_000) }]);
    expect(tasks.big).toMatchObject({ status: "failed", attempts: 1 });
    expect(tasks.big.reason).toContain(`exceeds the context length (${LARGEST_CONTEXT} tokens)`);
  });

  test.each([true, false])("holds an answer to its schema, with stream: %s", async (stream) => {
    const provider = { type: "ollama", base_url: `http://${host}/v1`, with: { stream } };
    const { output } = await run(asking("Describe the sea."), { provider });
    expect(["calm", "rough"]).toContain(output.mood);
  });

  test("takes a request with tools", async () => {
    const { usage } = await run([{ specialist: "researcher", prompt: "Look around." }]);
    expect(usage.output_tokens).toBeGreaterThan(0);
  });

  test("doctor finds its model, and a run and doctor both name one that it lacks", async () => {
    const tasks = [{ id: "a", prompt: "Hi." }];
    expect((await setUp(tasks).run("doctor spec.yaml")).stdout).toContain('the model "random" is listed');
    const lacking = setUp(tasks, { model: "randon" });
    expect((await lacking.run("doctor spec.yaml")).stdout).toContain('did you mean "random"');
    expect((await lacking.json("run spec.yaml")).tasks.a.reason).toContain("model 'randon' not found");
  });

  test("has asked for no outside host", () => {
    expect(log).toContain("Ollama cloud disabled: true");
    expect(outbound).toEqual([]);
  });
});
