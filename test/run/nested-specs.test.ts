import { describe, expect, test } from "vitest";
import { approval, call, isFix, isReview, objection, outOfQuota, staged } from "../support/answers.ts";
import { findProgram } from "../support/programs.ts";
import { project } from "../support/project.ts";

const nested = { id: "sub", specialist: "spec", with: { path: "child.yaml" } };

describe("a nested spec", () => {
  const inner = {
    inputs: { n: { type: "number" } },
    tasks: [
      { id: "a", prompt: "a{inputs.n}" },
      { id: "b", prompt: "b {previous}" },
    ],
  };
  const outer = {
    limits: { concurrency: 1 },
    tasks: [{ id: "sub", for_each: [1, 2], specialist: "spec", with: { path: "inner.yaml", inputs: { n: "{item}" } } }],
  };

  test("shares the run's one slot, journal and usage, and is resumed task by task", async () => {
    let down = true;
    const p = await staged(
      outer,
      ({ prompt }) => (down && prompt === "b a2" ? { status: 400 } : prompt.split("\n")[0]),
      { "inner.yaml": inner },
    );
    expect((await p.json("run spec.yaml")).tasks).toMatchObject({
      sub: { status: "failed" },
      "sub[0]/b": { status: "done" },
      "sub[1]/b": { status: "failed" },
    });
    down = false;
    expect(await p.json("resume")).toMatchObject({ code: 0, output: ["b a1", "b a2"], usage: { calls: 4 } });

    p.write({ "inner.yaml": { ...inner, tasks: inner.tasks.with(1, { id: "b", prompt: "B {previous}" }) } });
    expect(await p.json("resume")).toMatchObject({ output: ["B a1", "B a2"], usage: { calls: 6 } });
  });

  test("can wait for an approval, and fails on its own top-level check", async () => {
    const files = { "inner.yaml": { tasks: [{ id: "ok", specialist: "approval" }], check: [{ run: "false" }] } };
    const p = project({
      "spec.yaml": { tasks: [{ id: "sub", specialist: "spec", with: { path: "inner.yaml" } }] },
      ...files,
    });
    expect((await p.run("run spec.yaml")).code).toBe(3);
    expect((await p.json("resume --approve sub/ok")).tasks.sub).toMatchObject({
      status: "failed",
      reason: expect.stringContaining(": false` failed"),
    });
  });
});

test("retries on a spec task try its failed tasks again", async () => {
  let n = 0;
  const p = await staged(
    { tasks: [{ id: "sub", specialist: "spec", with: { path: "child.yaml" }, retries: 2 }] },
    () => (n++ ? "ok" : { text: "" }),
    { "child.yaml": { tasks: [{ id: "a", prompt: "a", retries: 0 }] } },
  );
  const r = await p.json("run spec.yaml");
  expect(r.status).toBe("done");
  expect(r.tasks.sub.attempts).toBe(2);
  expect(n).toBe(2);
});

test("an edited limit in a nested spec doesn't run its dependants again", async () => {
  const child = { tasks: [{ id: "a", prompt: "a" }] };
  const p = await staged({ tasks: [nested, { id: "next", prompt: "use {previous}" }] }, undefined, {
    "child.yaml": child,
  });
  await p.json("run spec.yaml");
  p.write({ "child.yaml": { ...child, limits: { retries: 3 } } });
  await p.json("resume");
  expect(p.requests.map((r) => r.prompt)).toEqual(["a", "use ok"]);
});

test("a nested spec's for_each files are read again", async () => {
  const p = await staged({ tasks: [nested] }, (r) => r.prompt, {
    "a.txt": "old",
    "child.yaml": { tasks: [{ id: "a", for_each: { files: "*.txt" }, prompt: "{item.text}" }] },
  });
  await p.json("run spec.yaml");
  p.write({ "a.txt": "new" });
  expect((await p.json("resume")).output).toEqual(["new"]);
});

test.skipIf(!findProgram("bwrap"))("a kept nested writer is still described to the reviewer, and fixed", async () => {
  let reviews = 0;
  const p = await staged(
    { tasks: [nested] },
    (r) => {
      if (isReview(r)) return [outOfQuota, objection("wrong")][reviews++] ?? approval;
      return r.results.length ? "did it" : call("shell", { command: `echo ${isFix(r) ? "fixed" : "first"} > f.txt` });
    },
    { "child.yaml": { tasks: [{ id: "w", specialist: "executor", prompt: "THE-BRIEF" }] } },
  );
  expect((await p.json("run spec.yaml")).code).toBe(3);
  const r = await p.json("resume");
  expect(r.code).toBe(0);
  expect(r.reason).toBeNull();
  expect(p.requests.filter(isReview)[1].prompt).toContain("THE-BRIEF");
});

test.skipIf(!findProgram("bwrap"))("a fix after a resume cannot break a kept nested spec's check", async () => {
  let reviews = 0;
  const p = await staged(
    { tasks: [nested, { id: "w", needs: "sub", specialist: "executor", prompt: "change" }] },
    (r) => {
      if (isReview(r)) return [outOfQuota, objection("wrong")][reviews++] ?? approval;
      return r.results.length
        ? "did it"
        : call("shell", {
            command: isFix(r)
              ? "echo broken > f.txt"
              : r.prompt.includes("change")
                ? "echo x > g.txt"
                : "echo good > f.txt",
          });
    },
    {
      "child.yaml": {
        check: [{ run: "grep good f.txt" }],
        tasks: [{ id: "w", specialist: "executor", prompt: "make", check: [{ run: "grep -q good f.txt" }] }],
      },
    },
  );
  expect((await p.json("run spec.yaml")).code).toBe(3);
  const r = await p.json("resume");
  expect(r.status).toBe("failed");
  expect(r.reason).toContain("grep good f.txt");
});
