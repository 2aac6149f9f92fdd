import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { approval, call, isFix, isReview, objection, outOfQuota, staged, verdicts } from "../support/answers.ts";
import { findProgram } from "../support/programs.ts";

const work = { id: "work", specialist: "executor", prompt: "change it" };

/** The writer writes "first", and each fix "fixed N". The reviewer answers from `reviews`, and then approves. */
async function reviewed(spec, reviews = [], first = call("write", { path: "f.txt", content: "first\n" })) {
  let fixes = 0;
  const p = await staged(spec, (request) => {
    if (isReview(request)) return reviews.shift() ?? approval;
    if (request.results.length || !request.body.tools) return "I did it.";
    return isFix(request) ? call("shell", { command: `echo fixed ${++fixes} > f.txt` }) : first;
  });
  return {
    ...p,
    reviews: () => p.requests.filter(isReview),
    fixes: () => p.requests.filter((each) => isFix(each) && !each.results.length),
  };
}

describe.skipIf(!findProgram("bwrap"))("the mandatory review", () => {
  test("sees the real diff, a command's changes included, and sends findings to a fix", async () => {
    const p = await reviewed({ tasks: [work] }, [objection("f.txt says the wrong thing")]);
    expect(await p.json("run spec.yaml")).toMatchObject({
      code: 0,
      output: "I did it.",
      tasks: { "fix-1": { status: "done" }, "review-2": { status: "done" } },
    });
    expect(p.reviews().map(({ prompt }) => /^\+(first|fixed 1)$/m.exec(prompt)[1])).toEqual(["first", "fixed 1"]);
    expect(p.fixes()[0].prompt).toContain("f.txt says the wrong thing");
  });

  test("fails a run that is still not approved after its fixes", async () => {
    const p = await reviewed({ tasks: [work] }, ["a", "b", "c"].map(objection));
    expect(await p.json("run spec.yaml")).toMatchObject({
      code: 1,
      output: null,
      reason: expect.stringContaining("did not approve: c"),
    });
    expect(p.reviews()).toHaveLength(3);
    expect(p.fixes()).toHaveLength(2);

    expect((await p.run("resume")).code).toBe(0);
    expect(p.reviews()).toHaveLength(4);
    expect(p.fixes()).toHaveLength(3);
  });

  test("runs the top-level check first, and calls no reviewer while it fails", async () => {
    const p = await reviewed({ tasks: [work], check: [{ run: "grep fixed f.txt" }] });
    expect((await p.run("run spec.yaml")).code).toBe(0);
    expect(p.reviews().map(({ prompt }) => prompt.includes("+fixed 1"))).toEqual([true]);
  });

  test("runs the writers' checks again after a fix", async () => {
    const p = await reviewed({ tasks: [{ ...work, check: [{ run: "grep first f.txt" }] }], limits: { fixes: 1 } }, [
      objection("a"),
    ]);
    expect(await p.json("run spec.yaml")).toMatchObject({ code: 1, reason: expect.stringContaining("grep first") });
    expect(p.reviews()).toHaveLength(1);
  });

  test("is not added when the writer changed nothing, whatever `run` and `save` wrote", async () => {
    const p = await reviewed(
      {
        tasks: [
          { ...work, save: "saved.txt" },
          { needs: "work", run: "touch made.txt" },
        ],
      },
      [],
      call("shell", { command: "ls" }),
    );
    expect((await p.run("run spec.yaml")).code).toBe(0);
    expect(p.reviews()).toEqual([]);
  });

  test("comes before an unsandboxed command, which doesn't run if it fails", async () => {
    const spec = {
      tasks: [work, { id: "ship", needs: "work", run: "touch shipped", sandbox: false }],
      limits: { fixes: 0 },
    };
    const refused = await reviewed(spec, [objection("no")]);
    expect((await refused.json("run spec.yaml")).tasks.ship).toMatchObject({
      status: "failed",
      reason: expect.stringContaining("not accepted"),
    });
    expect(existsSync(refused.path("shipped"))).toBe(false);

    const accepted = await reviewed(spec);
    expect((await accepted.run("run spec.yaml")).code).toBe(0);
    expect(existsSync(accepted.path("shipped"))).toBe(true);
    expect(accepted.reviews()).toHaveLength(1);
  });

  test("comes before an unsandboxed step of the writer's own chain", async () => {
    const chain = [
      { specialist: "executor", prompt: "change it" },
      { run: "touch shipped", sandbox: false },
    ];
    const p = await reviewed({ tasks: [{ chain }], limits: { fixes: 0 } }, [objection("no")]);
    expect((await p.run("run spec.yaml")).code).toBe(1);
    expect(existsSync(p.path("shipped"))).toBe(false);
  });

  test("comes before every command under --no-sandbox; with one, the user hears which tasks it confines", async () => {
    const spec = { tasks: [work, { id: "ship", needs: "work", run: "touch shipped" }], limits: { fixes: 0 } };
    const p = await reviewed(spec, [objection("no")]);
    expect((await p.run("run spec.yaml --no-sandbox")).code).toBe(1);
    expect(existsSync(p.path("shipped"))).toBe(false);
    expect((await (await reviewed(spec)).run("run spec.yaml")).stderr).toContain("ship will run in the sandbox");
  });

  test("leaves out of the diff what a person changed between sessions", async () => {
    const p = await reviewed({ tasks: [work, { id: "ok", specialist: "approval", needs: "work" }] });
    await p.run("run spec.yaml");
    p.write({ "NOTES.md": "mine" });
    expect((await p.run("resume --approve ok")).code).toBe(0);
    expect(p.reviews()).toHaveLength(1);
    expect((await p.run("show --diff")).stdout.match(/^diff .*/gm)).toEqual(["diff --git a/f.txt b/f.txt"]);
  });

  test("comes before an approval, and is not paid for again after it", async () => {
    const p = await reviewed({ tasks: [work, { id: "ok", specialist: "approval", needs: "work" }] });
    expect((await p.run("run spec.yaml")).code).toBe(3);
    expect(p.reviews()).toHaveLength(1);
    expect((await p.run("resume --approve ok")).code).toBe(0);
    expect(p.reviews()).toHaveLength(1);
  });

  test("is served by a written reviewer in its place, after the checks", async () => {
    const spec = {
      tasks: [work, { id: "look", specialist: "reviewer", needs: "work", prompt: "look" }],
      check: [{ run: "grep fixed f.txt" }],
    };
    const p = await reviewed(spec);
    expect(Object.keys((await p.json("run spec.yaml")).tasks)).toEqual(["work", "look", "fix-1"]);
    expect(p.reviews().map(({ prompt }) => prompt.includes("+fixed 1"))).toEqual([true]);

    const strict = await reviewed({ ...spec, check: undefined, limits: { fixes: 0 } }, [objection("no")]);
    expect((await strict.run("run spec.yaml")).code).toBe(1);
    expect(strict.reviews()).toHaveLength(1);
  });

  test("is not served by a reviewer that looked before the last change", async () => {
    const p = await reviewed({
      tasks: [
        { id: "look", specialist: "reviewer", prompt: "look" },
        { ...work, needs: "look" },
      ],
    });
    expect((await p.json("run spec.yaml")).tasks["review-1"].status).toBe("done");
  });

  test("reads a large diff in parts, with nothing left out, and needs every part approved", async () => {
    const p = await reviewed(
      { tasks: [work], limits: { fixes: 0 } },
      [approval, objection("in a later part")],
      call("shell", { command: "seq 50000 > f.txt" }),
    );
    expect((await p.json("run spec.yaml")).reason).toContain("in a later part");
    expect(p.reviews().length).toBeGreaterThan(2);
    expect(new Set(p.reviews().flatMap(({ prompt }) => prompt.match(/^\+\d+$/gm))).size).toBe(50_000);
  });

  test("covers a writer in a nested spec", async () => {
    const nested = await reviewed({ tasks: [{ specialist: "spec", with: { path: "inner.yaml" } }] });
    nested.write({ "inner.yaml": { tasks: [work] } });
    expect((await nested.run("run spec.yaml")).code).toBe(0);
    expect(nested.reviews()).toHaveLength(1);
  });
});

describe("with no writer", () => {
  test("`review: always` reviews the result, and a fix rewrites it", async () => {
    const reviews = [objection("too long")];
    const p = await staged({ review: "always", tasks: [{ prompt: "write" }] }, (request) => {
      if (isReview(request)) return reviews.shift() ?? approval;
      return request.prompt.includes("too long") ? "short" : "long";
    });
    expect((await p.run("run spec.yaml")).stdout).toBe("short\n");
    expect((await p.run("resume")).stdout).toBe("short\n");
    expect(p.requests).toHaveLength(4);
  });

  test("a reviewer's verdict is only its output", async () => {
    const tasks = [
      { id: "look", specialist: "reviewer", prompt: "look" },
      { id: "then", if: "!tasks.look.output.approved", run: "echo mend" },
    ];
    const p = await staged({ tasks }, () => objection("no"));
    expect(await p.run("run spec.yaml")).toMatchObject({ code: 0, stdout: "mend\n" });
  });

  test("a failing top-level check fails the run, and passes on resume once it is mended", async () => {
    const p = await staged({ tasks: [{ prompt: "a" }], check: [{ file_exists: "wanted" }] });
    expect(await p.json("run spec.yaml")).toMatchObject({
      code: 1,
      reason: expect.stringContaining("wanted does not exist"),
    });
    p.write({ wanted: "" });
    expect((await p.run("resume")).code).toBe(0);
    expect(p.requests).toHaveLength(1);
  });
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
  expect(r.status).toBe("failed");
  expect(r.output).toBeNull();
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
  expect(r.status).toBe("done");
  expect(r.output).toBe("about dogs");
  expect(reviews).toBe(3);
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

test.skipIf(!findProgram("bwrap"))("an eager run's review goes on from its last turn", async () => {
  let down = true;
  const w = (id, needs) => ({ id, needs, specialist: "executor", prompt: `write ${id}` });
  const p = await staged(
    {
      schedule: "eager",
      tasks: [{ id: "slow", run: "sleep 0.5" }, { id: "fast", run: "true" }, w("w1", "slow"), w("w2", "fast")],
    },
    (r) => {
      if (isReview(r))
        return r.results.length < 3 ? call("glob", { pattern: `*${r.results.length}` }) : down ? outOfQuota : approval;
      return r.results.length ? "did it" : call("write", { path: /write (w\d)/.exec(r.prompt)[1], content: "x" });
    },
  );
  const first = await p.json("run spec.yaml");
  down = false;
  expect((await p.json("resume")).usage.calls - first.usage.calls).toBe(1);
});
