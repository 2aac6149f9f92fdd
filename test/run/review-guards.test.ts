import { describe, expect, test } from "vitest";
import { approval, call, isFix, isReview, objection, staged } from "../support/answers.ts";
import { latch } from "../support/model-server.ts";
import { findProgram } from "../support/programs.ts";

const specialists = { scribe: { tools: ["read", "write"] } };
const writer = (id, more = {}) => ({ id, specialist: "scribe", prompt: `create ${id}.txt`, ...more });

/** A writer's turns: it creates the file that its prompt names, and reports. */
function write({ prompt, results }) {
  if (results.length) return "Created it.";
  return call("write", { path: /create (\S+)/.exec(prompt)[1], content: "first\n" });
}

describe("two written reviewers of the same changes", () => {
  const reviewer = (id) => ({ id, specialist: "reviewer", needs: "work", prompt: `look at ${id}` });

  test.each(["style", "safety"])("do not approve the run when %s objects", async (objector) => {
    const tasks = [writer("work"), reviewer("style"), reviewer("safety")];
    const p = await staged({ specialists, tasks, limits: { fixes: 0 } }, (request) => {
      if (!isReview(request)) return write(request);
      return request.prompt.includes(`look at ${objector}`) ? objection("it is wrong") : approval;
    });
    const result = await p.json("run spec.yaml");
    expect(result.code).toBe(1);
    expect(result.reason).toContain("did not approve: it is wrong");
  });
});

describe.skipIf(!findProgram("bwrap"))("the review before an unsandboxed command", () => {
  const ship = { id: "ship", needs: "early", run: "ls *.txt", sandbox: false };

  test("lands only what it saw, though a writer finishes meanwhile", async () => {
    const [reviewBegan, lateReported] = [latch(), latch()];
    const tasks = [writer("early"), ship, { id: "pause", prompt: "pause" }, writer("late", { needs: "pause" })];
    const p = await staged({ schedule: "eager", specialists, tasks }, async (request) => {
      if (isReview(request)) {
        reviewBegan.open();
        await lateReported.opened;
        return approval;
      }
      if (request.prompt.includes("create late.txt") && request.results.length) setTimeout(lateReported.open, 500);
      if (request.body.tools) return write(request);
      if (request.prompt.endsWith("pause")) await reviewBegan.opened;
      return "ok";
    });
    const result = await p.json("run spec.yaml");
    expect(result.code).toBe(0);
    expect(p.requests.filter(isReview)).toHaveLength(2);
    expect(result.tasks.ship.output).toBe("early.txt");
  });
});

test.skipIf(!findProgram("bwrap"))("a fix that breaks a nested spec's check fails the run", async () => {
  const inner = { specialists, tasks: [writer("work")], check: [{ run: "grep first work.txt" }] };
  const outer = { tasks: [{ specialist: "spec", with: { path: "inner.yaml" } }], limits: { fixes: 1 } };
  const reviews = [objection("reword it")];
  const fix = [call("read", { path: "work.txt" }), call("write", { path: "work.txt", content: "second\n" }), "Done."];
  const answer = (request) => {
    if (isReview(request)) return reviews.shift() ?? approval;
    return isFix(request) ? fix[request.results.length] : write(request);
  };
  const p = await staged(outer, answer, { "inner.yaml": inner });
  const result = await p.json("run spec.yaml");
  expect(result.tasks["fix-1"].status).toBe("done");
  expect(result.code).toBe(1);
  expect(result.reason).toContain("grep first work.txt");
});
