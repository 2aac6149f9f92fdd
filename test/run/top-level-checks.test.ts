import { expect, test } from "vitest";
import { barrier, isSynthesis, plan, staged } from "../support/answers.ts";

test("a top-level check with a missing field fails the run in order", async () => {
  const p = await staged(
    {
      check: [{ file_exists: "{tasks.a.output.path}" }],
      tasks: [{ id: "a", prompt: "x", schema: { type: "object", properties: { path: { type: "string" } } } }],
    },
    () => ({ json: {} }),
  );
  const r = await p.run("run spec.yaml --json");
  expect(r.code).toBe(1);
  expect(r.stdout.slice(0, 1)).toBe("{");
  expect(p.events().at(-1).type).toBe("run_ended");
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

test("a top-level check of the result runs again on a new result", async () => {
  const spec = (prompt) => ({ check: [{ run: "grep -q good" }], tasks: [{ id: "a", prompt }] });
  const p = await staged(spec("good"), (r) => r.prompt);
  expect((await p.json("run spec.yaml")).code).toBe(0);
  p.write({ "spec.yaml": spec("evil") });
  const resumed = await p.json("resume");
  expect(resumed.status).toBe("failed");
  expect((await p.json("run spec.yaml")).status).toBe("failed");
});
