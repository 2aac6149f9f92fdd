import { expect, test } from "vitest";
import { batchProject, echo, FANOUT, until } from "./fanout/support.ts";
import { staged, statuses } from "./support/answers.ts";
import { latch, modelServer } from "./support/model-server.ts";

test("one task's Retry-After holds back every task of that provider, and no other provider's", async () => {
  const gate = latch();
  const other = await modelServer(() => gate.opened.then(() => "ok"));
  const elsewhere = { tier: "other", prompt: "x" };
  const spec = {
    schedule: "eager",
    providers: { other: { base_url: other.url } },
    tiers: { other: { model: "m", provider: "other" } },
    tasks: [
      { prompt: "limited" },
      { id: "gate", ...elsewhere },
      { needs: "gate", prompt: "held" },
      { id: "next", needs: "gate", ...elsewhere },
      { id: "last", needs: "next", ...elsewhere },
    ],
  };
  const p = await staged(spec, () => ({ status: 429, headers: { "retry-after": "200" } }));
  const { seen, child, ended } = p.start("run spec.yaml");
  await until(() => seen.stderr.includes("retrying in"));
  gate.open();
  await until(() => seen.stderr.includes("last done"));
  child.kill("SIGINT");
  await ended;
  expect(p.requests.map(({ prompt }) => prompt)).toEqual(["limited"]);
});

test("a rejected key is tried by the first tasks only", async () => {
  const tasks = Array.from({ length: 30 }, (_, index) => ({ prompt: `task ${index}` }));
  const p = await staged({ limits: { concurrency: 2 }, tasks }, () => ({ status: 401 }));
  const result = await p.json("run spec.yaml");
  expect([result.code, Object.values(statuses(result)).includes("done")]).toEqual([1, false]);
  expect(result.stderr).toContain("HTTP 401");
  expect(p.requests.length).toBeLessThanOrEqual(2);
});

test("an escaped placeholder stays text in a detached batch", async () => {
  const { env } = await modelServer(echo);
  const spec = { inputs: { word: {} }, tasks: [{ prompt: "\\{previous} \\{inputs.word} {inputs.word}" }] };
  const batch = batchProject({ spec, files: { "rows.txt": "{item}" }, env });
  await batch.detach(FANOUT);
  await batch.ended();
  expect(await batch.results()).toMatchObject([{ output: "<{previous} {inputs.word} {item}>" }]);
});

test("no worker is offered a way to start a subagent", async () => {
  const types = ["agent", "researcher", "executor", "reviewer", "fork"];
  const p = await staged({ tasks: types.map((type) => ({ specialist: type, prompt: type })) }, () => ({
    json: { approved: true, findings: [] },
  }));
  expect((await p.run("run spec.yaml --no-sandbox")).code).toBe(0);
  const offered = new Set(p.requests.flatMap(({ body }) => body.tools ?? []).map((tool) => tool.function.name));
  expect(p.requests).toHaveLength(types.length);
  expect([...offered].sort()).toEqual(["edit", "give_up", "glob", "grep", "read", "shell", "write"]);
});
