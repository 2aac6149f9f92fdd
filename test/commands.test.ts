import { expect, test } from "vitest";
import { workTime } from "../packages/core/src/views/timing.ts";
import { staged } from "./support/answers.ts";
import { serve } from "./support/model-server.ts";
import { project } from "./support/project.ts";

const hello = { tasks: [{ prompt: "Say hello." }] };

test("plan counts the review that a writer brings, and marks lists and conditions", async () => {
  const edit = { id: "edit", specialist: "executor", prompt: "x" };
  const each = { id: "each", for_each: [1, 2], if: "tasks.edit.status == 'done'", prompt: "x" };
  const review = { specialist: "reviewer", needs: "edit", prompt: "x" };
  const { run } = project({ "a.yaml": { tasks: [edit, each] }, "b.yaml": { tasks: [edit, review] } });
  const { stdout } = await run("plan a.yaml");
  expect(stdout).toContain("needs edit  for each item  if tasks.edit.status == 'done'");
  expect(stdout).toContain("At least 4 model calls");
  expect((await run("plan b.yaml")).stdout).toContain(" 2 model calls");
});

test("a cost cap on an unknown price is placed in the config too, and stops no run that could go ahead", async () => {
  const p = await staged(hello, undefined, {
    ".waveworkrc": "limits:\n  cost_usd: 1\n",
    "replies.yaml": { tasks: { "task-1": "hi" } },
  });
  for (const command of ["validate", "plan"])
    expect((await p.run(`${command} spec.yaml`)).stderr).toContain(".waveworkrc:2:13: error: a cost cap cannot");
  for (const command of ["run", "plan"])
    expect((await p.run(`${command} spec.yaml --replies replies.yaml`)).code).toBe(0);
  expect((await p.run("plan spec.yaml --provider ollama")).code).toBe(0);
  expect((await p.run("validate spec.yaml", { env: { OPENAI_BASE_URL: "" } })).code).toBe(0);
});

test("show takes one item of a task", async () => {
  const { run, json } = project({ "s.yaml": { tasks: [{ id: "t", for_each: ["7", "0"], run: ["expr", "{item}"] }] } });
  await run("run s.yaml");
  expect(await json("show t[0]")).toMatchObject({ status: "done", output: "7", attempts: 1 });
  const { stdout } = await run("show t[1]");
  expect(stdout).toMatch(/t\[1\] failed/);
  expect(stdout).not.toContain("t[0]");
  expect((await run("show t[2]")).stderr).toContain("its items are t[0] to t[1]");
});

test("what only a run has is not sought in a batch", async () => {
  const spec = { inputs: { word: {} }, tasks: [{ id: "say", run: ["echo", "{inputs.word}"] }] };
  const { run, json } = project({ "s.yaml": spec, "rows.txt": "a" });
  const { batch } = await json("fanout s.yaml --items rows.txt --wait");
  for (const command of ["freeze", "show say"]) expect((await run(command)).stderr).toContain("there are only batches");
  await run("run s.yaml -i word=a");
  expect((await run(`freeze ${batch}`)).stderr).toContain("is a batch");
});

test.each([
  ["run s.yaml --approve gate", "wavework resume --approve ID"],
  ["run s.yaml --items rows.csv", "wavework fanout SPEC --items FILE"],
  ["run s.yaml --dry-run", "wavework plan SPEC"],
  ["run s.yaml --base-url http://localhost:1", "base_url: URL"],
])("%s is told what to use", async (command, advice) => {
  const { code, stderr } = await project().run(command);
  expect(code).toBe(2);
  expect(stderr.trim().split("\n")).toEqual([expect.stringContaining(advice)]);
});

test("init lists its templates, and suggests npx anywhere inside a project that has Wavework", async () => {
  const { run } = project({ "node_modules/wavework/package.json": "{}" });
  expect((await run("init --help")).stdout).toMatch(/Templates: .*goal.*plugin.*tasks/);
  expect((await run("init goal --workspace g2")).stdout).toContain("npx wavework run");
});

test("doctor finds an address that lacks /v1, and names the variable that gave it", async () => {
  const url = await serve(({ url }, response) =>
    url === "/v1/models" ? response.end('{"data": []}') : response.writeHead(404).end(),
  );
  const { run } = project({ "s.yaml": hello });
  expect(await run("doctor s.yaml", { env: { OPENAI_BASE_URL: url } })).toMatchObject({
    code: 2,
    stdout: expect.stringContaining("add /v1 to the address in OPENAI_BASE_URL"),
  });
  const { stdout } = await run("doctor s.yaml", { env: { OPENAI_BASE_URL: `${url}/other` } });
  expect(stdout).toContain("check OPENAI_BASE_URL");
  expect(stdout).not.toContain("Ready to run");
});

test("waiting for a person is no work", () => {
  const attempt = { startedAt: 0, endedAt: 9000, turns: [] };
  const timeOf = (each) =>
    workTime({ units: [{ steps: [{ attempts: [each] }] }] }, { sessions: [{ startedAt: 0, endedAt: 9000 }] });
  expect(timeOf(attempt)).toBe(9000);
  expect(timeOf({ ...attempt, exchanges: [{ question: "Go?" }] })).toBe(0);
});

test("a rejection's line says its cause once, and where the rest of it is", async () => {
  const tasks = [
    { id: "checked", prompt: "x", check: { run: "echo the cause; exit 1" } },
    { id: "judged", prompt: "x", done_when: "It is good." },
  ];
  const p = await staged({ limits: { retries: 0 }, tasks }, ({ format }) => (format ? { status: 400 } : "ok"));
  const { stderr } = await p.run("run spec.yaml");
  expect(stderr).toMatch(/checked was rejected: .*`wavework show checked` has the rest/);
  expect(stderr).toMatch(/judged could not be verified by the judge: (?!it could not)/);
  expect((await p.run("show checked")).stdout).toContain("the cause");
});
