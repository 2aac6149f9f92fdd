import { expect, test } from "vitest";
import {
  approval,
  barrier,
  call,
  isFix,
  isReview,
  isSynthesis,
  objection,
  plan,
  staged,
  statuses,
  workerOf,
} from "../support/answers.ts";
import { findProgram } from "../support/programs.ts";

const sandboxed = test.skipIf(!findProgram("bwrap"));
const quota = { status: 429, error: { message: "quota", code: "insufficient_quota", type: "insufficient_quota" } };
const bad = { status: 400, error: { message: "no" } };
const nested = { id: "sub", specialist: "spec", with: { path: "child.yaml" } };
const gate = (more) => ({ id: "ok", specialist: "approval", prompt: "Go on?", ...more });

test("an approval after a failure can be given", async () => {
  const p = await staged({ tasks: [{ id: "tests", run: "exit 1" }, gate({ needs: "tests", if: "failure()" })] });
  expect((await p.json("run spec.yaml")).code).toBe(3);
  expect((await p.json("resume --approve ok")).tasks.ok.status).toBe("done");
});

test("a rejection stands when another approval is answered", async () => {
  const p = await staged({ tasks: [gate({ id: "a" }), gate({ id: "b" }), { id: "c", needs: "b", run: "echo c" }] });
  await p.json("run spec.yaml");
  await p.json("resume --reject a");
  expect(statuses(await p.json("resume --approve b"))).toEqual({ a: "failed", b: "done", c: "done" });
});

sandboxed("the run's own edits to for_each files don't make it pay again", async () => {
  const p = await staged(
    {
      tasks: [
        {
          id: "w",
          specialist: "executor",
          for_each: { files: "src/*.txt" },
          prompt: "Improve {item.path}\n{item.text}",
        },
        gate({ needs: "w" }),
      ],
    },
    (r) =>
      isReview(r)
        ? approval
        : r.results.length
          ? "did it"
          : call("shell", { command: `echo more >> ${/Improve (\S+)/.exec(r.prompt)[1]}` }),
    { "src/a.txt": "a\n", "src/b.txt": "b\n" },
  );
  expect((await p.json("run spec.yaml")).code).toBe(3);
  const paid = p.requests.length;
  const r = await p.json("resume --approve ok");
  expect([r.code, p.requests.length - paid, p.read("src/a.txt")]).toEqual([0, 0, "a\nmore\n"]);
});

test("saved outputs don't become new items", async () => {
  const p = await staged(
    {
      tasks: [
        { id: "t", for_each: { files: "*.md" }, prompt: "Translate {item.text}", save: "fr-{item.name}" },
        gate({ needs: "t" }),
      ],
    },
    undefined,
    { "a.md": "a", "b.md": "b" },
  );
  await p.json("run spec.yaml");
  const r = await p.json("resume --approve ok");
  expect([r.code, p.requests.length]).toEqual([0, 2]);
});

sandboxed("a kept nested writer is still described to the reviewer, and fixed", async () => {
  let reviews = 0;
  const p = await staged(
    { tasks: [nested] },
    (r) => {
      if (isReview(r)) return [quota, objection("wrong")][reviews++] ?? approval;
      return r.results.length ? "did it" : call("shell", { command: `echo ${isFix(r) ? "fixed" : "first"} > f.txt` });
    },
    { "child.yaml": { tasks: [{ id: "w", specialist: "executor", prompt: "THE-BRIEF" }] } },
  );
  expect((await p.json("run spec.yaml")).code).toBe(3);
  const r = await p.json("resume");
  expect([r.code, r.reason, p.requests.filter(isReview)[1].prompt.includes("THE-BRIEF")]).toEqual([0, null, true]);
});

sandboxed("a fix after a resume cannot break a kept nested spec's check", async () => {
  let reviews = 0;
  const p = await staged(
    { tasks: [nested, { id: "w", needs: "sub", specialist: "executor", prompt: "change" }] },
    (r) => {
      if (isReview(r)) return [quota, objection("wrong")][reviews++] ?? approval;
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
  expect([r.status, p.read("f.txt")]).toEqual(["failed", "broken\n"]);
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

test("review: always gives the new result after an edit, not the old revision", async () => {
  let reviews = 0;
  const spec = (prompt) => ({ review: "always", tasks: [{ id: "a", prompt }] });
  const p = await staged(spec("cats"), (r) =>
    isReview(r)
      ? reviews++
        ? approval
        : objection("dull")
      : r.prompt.includes("did not accept")
        ? "revised cats"
        : `about ${r.prompt}`,
  );
  expect((await p.json("run spec.yaml")).output).toBe("revised cats");
  p.write({ "spec.yaml": spec("dogs") });
  const r = await p.json("resume");
  expect([r.status, r.output, reviews]).toEqual(["done", "about dogs", 3]);
});

test("a barrier whose wave lost a task to a re-plan is not paid for again", async () => {
  let plans = 0;
  const p = await staged({ goal: "g", specialists: { writer: { instructions: "w" } } }, (r) => {
    if (r.format === "plan")
      return plans++ ? plan([`a${plans}`, [], { replaces: ["a"] }]) : plan(["a"], ["b"], ["c", ["a"]], ["d", ["b"]]);
    if (r.format === "barrier") return barrier(r, /id="d"/.test(r.prompt) ? { next: "replan", goal_met: false } : {});
    return isSynthesis(r) ? "final" : workerOf(r) === "a" ? bad : "ok";
  });
  expect((await p.json("run spec.yaml")).code).toBe(0);
  const paid = p.requests.length;
  await p.json("resume");
  expect(p.requests.slice(paid).map((r) => r.format ?? workerOf(r) ?? "synthesis")).toEqual([]);
});

test("a tool loop that an outage ended goes on from its last turn", async () => {
  let down = true;
  const p = await staged({ tasks: [{ id: "r", specialist: "researcher", prompt: "look" }] }, (r) =>
    r.results.length < 5
      ? call("glob", { pattern: `*${r.results.length}` })
      : down
        ? { status: 503, headers: { "retry-after": "3600" } }
        : "found",
  );
  const first = await p.json("run spec.yaml");
  down = false;
  const r = await p.json("resume");
  expect([first.usage.calls, r.code, r.usage.calls]).toEqual([5, 0, 6]);
});

test("raising limits.turns goes on from the last turn", async () => {
  const spec = (turns) => ({ limits: { turns }, tasks: [{ id: "r", specialist: "researcher", prompt: "look" }] });
  const p = await staged(spec(5), (r) =>
    r.results.length < 5 ? call("glob", { pattern: `*${r.results.length}` }) : "found",
  );
  await p.json("run spec.yaml");
  p.write({ "spec.yaml": spec(10) });
  expect((await p.json("resume")).usage.calls).toBe(6);
});

test("a failed item of a task that was cut short is retried on resume", async () => {
  let down = true;
  const p = await staged(
    { limits: { concurrency: 1 }, tasks: [{ id: "t", for_each: ["x", "y"], prompt: "{item}" }] },
    (r) => (!down ? "ok" : r.prompt === "x" ? bad : quota),
  );
  expect((await p.json("run spec.yaml")).code).toBe(3);
  down = false;
  expect((await p.json("resume")).reason).toBe(null);
});

test("a top-level check of the result runs again on a new result", async () => {
  const spec = (prompt) => ({ check: [{ run: "grep -q good" }], tasks: [{ id: "a", prompt }] });
  const p = await staged(spec("good"), (r) => r.prompt);
  expect((await p.json("run spec.yaml")).code).toBe(0);
  p.write({ "spec.yaml": spec("evil") });
  const resumed = await p.json("resume");
  expect([resumed.status, (await p.json("run spec.yaml")).status]).toEqual(["failed", "failed"]);
});

sandboxed("a top-level check runs on the workspace as it is when a resumed run ends", async () => {
  const p = await staged(
    {
      check: [{ run: "grep -q good f.txt" }],
      tasks: [{ id: "w", specialist: "executor", prompt: "go" }, gate({ needs: "w" })],
    },
    (r) => (isReview(r) ? approval : r.results.length ? "did it" : call("write", { path: "f.txt", content: "good\n" })),
  );
  expect((await p.json("run spec.yaml")).code).toBe(3);
  p.write({ "f.txt": "broken\n" });
  const r = await p.json("resume --approve ok");
  expect([r.status, p.read("f.txt")]).toEqual(["failed", "broken\n"]);
});

sandboxed("an eager run's review goes on from its last turn", async () => {
  let down = true;
  const w = (id, needs) => ({ id, needs, specialist: "executor", prompt: `write ${id}` });
  const p = await staged(
    {
      schedule: "eager",
      tasks: [{ id: "slow", run: "sleep 0.5" }, { id: "fast", run: "true" }, w("w1", "slow"), w("w2", "fast")],
    },
    (r) => {
      if (isReview(r))
        return r.results.length < 3 ? call("glob", { pattern: `*${r.results.length}` }) : down ? quota : approval;
      return r.results.length ? "did it" : call("write", { path: /write (w\d)/.exec(r.prompt)[1], content: "x" });
    },
  );
  const first = await p.json("run spec.yaml");
  down = false;
  expect((await p.json("resume")).usage.calls - first.usage.calls).toBe(1);
});

test("a resumed tool loop sends no more history than an unbroken one", async () => {
  let down = true;
  const files = Object.fromEntries(
    Array.from({ length: 35 }, (_, i) => [`f${i}.txt`, `${i} ${"word ".repeat(15)}\n`.repeat(450)]),
  );
  const p = await staged(
    { tasks: [{ id: "r", specialist: "researcher", prompt: "look" }] },
    (r) => (r.results.length < 35 ? call("read", { path: `f${r.results.length}.txt` }) : down ? quota : "found"),
    files,
  );
  await p.json("run spec.yaml");
  const most = Math.max(...p.requests.map((r) => r.text.length));
  down = false;
  await p.json("resume");
  expect(p.requests.at(-1).text.length).toBeLessThanOrEqual(most);
});
