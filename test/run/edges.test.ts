import { expect, test } from "vitest";
import {
  approval,
  barrier,
  call,
  isReview,
  isSynthesis,
  objection,
  plan,
  staged,
  statuses,
  verdicts,
} from "../support/answers.ts";
import { findProgram } from "../support/programs.ts";

const bad = { status: 400, error: { message: "no" } };
const team = { goal: "g", specialists: { writer: { instructions: "w" } } };

test("a task id that holds the value of a *_KEY variable runs", async () => {
  const p = await staged({ tasks: [{ id: "test-billing-service", prompt: "hi" }] });
  const r = await p.run("run spec.yaml", { env: { SONAR_PROJECT_KEY: "billing-service" } });
  expect([r.code, r.stdout]).toEqual([0, "ok\n"]);
});

test("a written command is not skipped for a failure that was forgiven", async () => {
  const p = await staged(
    {
      ...team,
      tasks: [
        { id: "a", prompt: "FAIL" },
        { id: "log", needs: "a", if: "always()", run: "echo logged" },
        { id: "tests", needs: ["a", "log"], run: "exit 1" },
      ],
    },
    (r) => {
      if (r.format === "plan") return plan(["a2", [], { replaces: ["a"] }]);
      if (r.format === "barrier")
        return barrier(
          r,
          /id="log"/.test(r.prompt) ? { next: "replan" } : /id="a2"/.test(r.prompt) ? { goal_met: true } : {},
        );
      return isSynthesis(r) ? "final" : r.prompt.endsWith("FAIL") ? bad : "ok";
    },
  );
  const r = await p.json("run spec.yaml");
  expect([r.status, r.tasks.tests.status, r.tasks.tests.reason]).toEqual(["failed", "failed", "exit code 1"]);
});

test("a run whose written tasks a stop skipped is not done", async () => {
  const p = await staged(
    {
      ...team,
      tasks: [
        { id: "a", prompt: "go" },
        { id: "tests", needs: "a", run: "exit 1" },
        { id: "clean", needs: "tests", if: "always()", run: "true" },
      ],
    },
    (r) =>
      r.format === "barrier"
        ? barrier(r, /submission id="a"/.test(r.prompt) ? { next: "stop", goal_met: false } : {})
        : "ok",
  );
  const r = await p.json("run spec.yaml");
  expect([r.status, statuses(r)]).toEqual(["failed", { a: "done", tests: "skipped", clean: "done" }]);
});

test("a writing plugin can run a spec that has an approval", async () => {
  const p = await staged(
    { plugins: ["./p.mjs"], tasks: [{ id: "t", specialist: "runner", prompt: "go" }] },
    undefined,
    {
      "p.mjs": `export default { name: "p", apiVersion: 1, subagents: { runner: { description: "d", writes: true, run: (_, { runSpec }) => runSpec("child.yaml") } } };`,
      "child.yaml": { tasks: [{ id: "ok", specialist: "approval", prompt: "ok?" }] },
    },
  );
  const r = await p.run("run spec.yaml --json");
  expect(r.code).toBe(3);
});

test("a top-level check with a missing field fails the run in order", async () => {
  const p = await staged(
    {
      check: [{ file_exists: "{tasks.a.output.path}" }],
      tasks: [{ id: "a", prompt: "x", schema: { type: "object", properties: { path: { type: "string" } } } }],
    },
    () => ({ json: {} }),
  );
  const r = await p.run("run spec.yaml --json");
  expect([r.code, r.stdout.slice(0, 1), p.events().at(-1).type]).toEqual([1, "{", "run_ended"]);
});

test("supervisor.instructions with a missing field fails the run in order", async () => {
  const p = await staged({
    ...team,
    inputs: { o: { type: "object", default: {} } },
    supervisor: { instructions: "{inputs.o.tone}" },
  });
  const r = await p.run("run spec.yaml --json");
  expect([r.code, JSON.parse(r.stdout).reason]).toEqual([1, expect.stringContaining("tone")]);
});

test("a lone call whose answer fits the cap is not cut and stopped", async () => {
  const p = await staged({ limits: { tokens: 5000 }, tasks: [{ prompt: "write" }] }, ({ body }) => {
    const out = Math.min(3000, body.max_completion_tokens ?? body.max_tokens);
    return {
      text: "words",
      finish: out < 3000 ? "length" : "stop",
      usage: { prompt_tokens: 10, completion_tokens: out },
    };
  });
  const r = await p.json("run spec.yaml");
  expect([r.status, r.usage.calls, r.usage.output_tokens]).toEqual(["done", 1, 3000]);
});

test("the output of streams that break counts against the cap", async () => {
  let made = 0;
  const p = await staged({ limits: { tokens: 3000 }, tasks: [{ prompt: "write" }] }, ({ body }, response) => {
    const tokens = Math.min(2000, body.max_tokens ?? body.max_completion_tokens);
    made += tokens;
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.write(
      `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content: "abc ".repeat(tokens) } }] })}\n\n`,
      () => setTimeout(() => response.destroy(), 20),
    );
  });
  await p.json("run spec.yaml");
  expect(made).toBeLessThanOrEqual(3000);
});

test("retries on a spec task try its failed tasks again", async () => {
  let n = 0;
  const p = await staged(
    { tasks: [{ id: "sub", specialist: "spec", with: { path: "child.yaml" }, retries: 2 }] },
    () => (n++ ? "ok" : { text: "" }),
    { "child.yaml": { tasks: [{ id: "a", prompt: "a", retries: 0 }] } },
  );
  const r = await p.json("run spec.yaml");
  expect([r.status, r.tasks.sub.attempts, n]).toEqual(["done", 2, 2]);
});

test("a revised result still meets its task's done_when", async () => {
  let reviews = 0;
  const p = await staged({ review: "always", tasks: [{ id: "a", prompt: "go", done_when: "it says GOOD" }] }, (r) =>
    isReview(r)
      ? reviews++
        ? approval
        : objection("dull")
      : r.format === "verdicts"
        ? { json: { verdicts: verdicts(r, () => /<report>\nGOOD/.test(r.prompt)) } }
        : r.prompt.includes("did not accept")
          ? "other"
          : "GOOD",
  );
  const r = await p.json("run spec.yaml");
  expect([r.status, r.output]).toEqual(["failed", null]);
});

test("no part of a secret survives the cut of a command's standard error", async () => {
  const secret = "ghp_A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8";
  const p = await staged({
    tasks: [{ id: "a", run: 'printf "%s%01965d" "$T" 0 >&2; exit 1', env: { T: { env: "MY_TOKEN" } } }],
  });
  const r = await p.run("run spec.yaml --json", { env: { MY_TOKEN: secret } });
  expect([
    r.code,
    (r.stdout + r.stderr).includes(secret.slice(6)),
    p.read(p.journal()).includes(secret.slice(6)),
  ]).toEqual([1, false, false]);
});

test("a barrier's prompt stays bounded over many commands", async () => {
  const p = await staged(
    {
      ...team,
      plugins: ["./p.mjs"],
      tasks: [{ id: "a", specialist: "quick", for_each: Array.from({ length: 5000 }, (_, i) => i), prompt: "{item}" }],
    },
    (r) => (r.format ? barrier(r) : "ok"),
    {
      "p.mjs": `export default { name: "p", apiVersion: 1, subagents: { quick: { description: "d", model: false, run: () => ({ output: "x".repeat(200) }) } } };`,
    },
  );
  await p.json("run spec.yaml");
  expect(p.named("barrier")[0].prompt.length).toBeLessThan(240_000);
});

test("a top-level run check is given the synthesis", async () => {
  const spec = { specialists: { writer: { instructions: "w" } }, goal: "g", check: [{ run: "! grep -q TODO" }] };
  const { json } = await staged(spec, (request) => {
    if (request.format === "plan") return plan(["a"]);
    if (request.format === "barrier") return barrier(request);
    return isSynthesis(request) ? "TODO: write this" : "fine";
  });
  expect((await json("run spec.yaml")).status).toBe("failed");
});

test("a resume after limits.turns makes a model call", async () => {
  let finish = false;
  const spec = { limits: { turns: 2 }, tasks: [{ specialist: "researcher", prompt: "x" }] };
  const { json } = await staged(spec, ({ results }) =>
    finish ? "ok" : call("glob", { pattern: `*${results.length}` }),
  );
  expect((await json("run spec.yaml")).status).toBe("failed");
  finish = true;
  expect((await json("resume")).status).toBe("done");
});

test.skipIf(!findProgram("bwrap"))("a writer that undoes a person's edit between sessions is reviewed", async () => {
  const spec = {
    tasks: [
      { id: "ask", specialist: "approval", prompt: "go?" },
      { id: "w", needs: "ask", specialist: "executor", prompt: "x" },
    ],
  };
  const steps = [call("read", { path: "a.txt" }), call("write", { path: "a.txt", content: "old\n" }), "done"];
  const { json, write, read, requests } = await staged(
    spec,
    (r) => (isReview(r) ? approval : steps[r.results.length]),
    {
      "a.txt": "old\n",
    },
  );
  expect((await json("run spec.yaml")).status).toBe("stopped");
  write({ "a.txt": "my day's work\n" });
  await json("resume --approve ask");
  expect(read("a.txt")).toBe("old\n");
  expect(requests.filter(isReview)).toHaveLength(1);
});

test("a for_each that matches only ignored files doesn't reach into node_modules", async () => {
  const spec = { tasks: [{ for_each: { files: "./**/*.md" }, prompt: "sum {item.text}" }] };
  const { json, requests } = await staged(spec, undefined, {
    ".gitignore": "node_modules\n",
    "node_modules/x/a.md": "x",
  });
  await json("run spec.yaml");
  expect(requests).toHaveLength(0);
});
