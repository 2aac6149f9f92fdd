import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { barrier, isSynthesis, plan, staged } from "../support/answers.ts";

/** `guard` stands before a command. Once it has failed, the supervisor plans a model's task in its place. */
function guardedBy(guard, files) {
  const spec = {
    goal: "Ship it.",
    specialists: { writer: { description: "Writes well." } },
    tasks: [
      { id: "guard", ...guard },
      { id: "ship", needs: "guard", run: "touch shipped" },
    ],
  };
  let replanned = false;
  const answer = (request) => {
    if (request.format === "barrier") return barrier(request, replanned ? {} : { next: "replan", goal_met: false });
    if (request.format !== "plan") return isSynthesis(request) ? "It shipped." : "Go ahead.";
    replanned = true;
    return plan(["stand-in", [], { replaces: ["guard"] }]);
  };
  return staged(spec, answer, files);
}

function expectNotReplaced(p, result) {
  expect(result.code).toBe(1);
  expect(result.tasks.guard.status).toBe("failed");
  expect(result.tasks["stand-in"]).toBeUndefined();
  expect(existsSync(p.path("shipped"))).toBe(false);
}

describe("the supervisor cannot replace", () => {
  test("an approval that a person rejected", async () => {
    const p = await guardedBy({ specialist: "approval", prompt: "Ship it?" });
    expect((await p.run("run spec.yaml")).code).toBe(3);
    expectNotReplaced(p, await p.json("resume --reject guard"));
  });

  test("a nested spec that failed", async () => {
    const files = { "inner.yaml": { tasks: [{ run: "exit 1" }] } };
    const p = await guardedBy({ specialist: "spec", with: { path: "inner.yaml" } }, files);
    expectNotReplaced(p, await p.json("run spec.yaml"));
  });

  test("a command that failed", async () => {
    const p = await guardedBy({ run: "exit 1" });
    expectNotReplaced(p, await p.json("run spec.yaml"));
  });
});
