// A real llama.cpp server with random weights. It proves the wire protocol, and that nonsense ends cleanly.
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { findProgram } from "./support/programs.ts";
import { project, repository } from "./support/project.ts";

const llama = findProgram("llama-server");
const CONTEXT = 16_384;

describe.skipIf(!llama)("llama-server", () => {
  let dir = "";
  let url = "";
  let server = null;

  beforeAll(async () => {
    dir = mkdtempSync(join(tmpdir(), "wavework-llama-"));
    const model = join(dir, "random.gguf");
    execFileSync(process.execPath, [join(repository, "test/support/random-gguf.mjs"), model]);
    const flags = `--host 127.0.0.1 --port 0 --jinja --threads 1 --parallel 1 --seed 1 --ctx-size ${CONTEXT}`;
    server = spawn(llama, ["-m", model, ...flags.split(" ")], { stdio: ["ignore", "ignore", "pipe"] });
    url = await new Promise((resolve, reject) => {
      server.on("exit", (code) => reject(new Error(`llama-server exited with ${code}`)));
      createInterface(server.stderr).on("line", (line) => {
        const address = /listening on (http:\S+)/.exec(line)?.[1];
        if (address) resolve(address);
      });
    });
    await vi.waitUntil(async () => (await fetch(`${url}/health`)).ok, { timeout: 60_000 });
  });

  afterAll(() => {
    server?.kill("SIGKILL");
    rmSync(dir, { recursive: true, force: true });
  });

  function run(spec) {
    const tier = { provider: "llamacpp", model: "random", max_output_tokens: 2000 };
    const setup = { providers: { llamacpp: { base_url: `${url}/v1` } }, tiers: { balanced: tier } };
    return project({ "spec.yaml": { ...setup, ...spec } }).json("run spec.yaml");
  }

  test("runs several waves, with answers that the server holds to their schemas", async () => {
    const mood = { enum: ["calm", "rough"] };
    const forecast = {
      type: "object",
      properties: { mood, note: { type: "string", maxLength: 20 } },
      required: ["mood", "note"],
    };
    const { code, stderr, waves, tasks, usage } = await run({
      limits: { retries: 3 },
      tasks: [
        { id: "sea", prompt: "Describe the sea." },
        { id: "moods", prompt: "List two moods.", schema: { type: "array", items: mood, minItems: 2, maxItems: 2 } },
        { id: "forecast", prompt: "Sum up: {tasks.sea.output}", needs: "moods", schema: forecast },
        { id: "last", prompt: "Explain {tasks.forecast.output.mood}." },
      ],
    });
    expect(code, stderr).toBe(0);
    expect(waves).toEqual([["sea", "moods"], ["forecast"], ["last"]]);
    expect(tasks.moods.output).toHaveLength(2);
    expect(mood.enum).toContain(tasks.forecast.output.mood);
    expect(usage.input_tokens).toBeGreaterThan(100);
    expect(usage.cost_usd).toBe(0);
  });

  test("fails a prompt past its context, with that reason and no retry", async () => {
    const { code, tasks } = await run({ tasks: [{ id: "big", prompt: "x".repeat(CONTEXT + 1) }] });
    expect(code).toBe(1);
    expect(tasks.big).toMatchObject({ status: "failed", attempts: 1, reason: expect.stringContaining("context size") });
  });

  test("takes a request with tools", async () => {
    const { usage } = await run({ tasks: [{ specialist: "researcher", prompt: "Look around." }] });
    expect(usage.output_tokens).toBeGreaterThan(0);
  });

  test("ends a goal in a defined state", async () => {
    const specialists = { writer: { instructions: "You write." } };
    const { code, status, reason, usage, stderr } = await run({ goal: "Describe the sea.", specialists });
    expect(code, stderr).toBe({ done: 0, failed: 1 }[status]);
    if (status === "failed") expect(reason).toMatch(/plan|goal|task/i);
    expect(usage.calls).toBeGreaterThan(0);
    expect(stderr).not.toMatch(/^\s+at .+:\d+/m);
  });
});
