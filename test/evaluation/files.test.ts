import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { bwrap, filesIn, shell, write } from "../checkouts/support.ts";
import { approval, call, isReview } from "../support/answers.ts";
import { project } from "../support/project.ts";
import { commitAll, git } from "../support/workspace.ts";
import { EVAL, evaluation, isJudge, numberIn, SPEC } from "./support.ts";

const turns =
  (...list) =>
  (request) => {
    if (isReview(request)) return approval;
    if (isJudge(request)) return { json: { reason: "", pass: true } };
    const turn = list[request.results.length] ?? "Done.";
    return typeof turn === "function" ? turn(numberIn(request)) : turn;
  };
const task = (specialist, more = {}) => ({ id: "work", specialist, prompt: "Name {inputs.n}", ...more });
const seenBy = (p) =>
  p.requests
    .filter((request) => !isJudge(request))
    .flatMap(({ results }) => results)
    .join("\n");

const LOOKS = [
  call("read", { path: "cases.csv" }),
  call("read", { path: "link.txt" }),
  call("read", { path: "spec.yaml" }),
  call("read", { path: "rubric.md" }),
  call("grep", { pattern: "label" }),
  call("grep", { pattern: "label", path: "cases.csv" }),
  call("glob", { pattern: "*" }),
];
const JUDGED = [{ judge: { file: "rubric.md" } }];
const FILES = { "rubric.md": "It says label-0", "notes.txt": "a label that anyone may read" };

test("a reader sees the workspace, but not the cases, the spec or the criteria", async () => {
  const spec = { tasks: [task("researcher")], expect: JUDGED };
  const p = await evaluation({ spec, cases: 1, answer: turns(...LOOKS), files: FILES });
  symlinkSync("cases.csv", p.path("link.txt"));
  expect((await p.json(EVAL)).code).toBe(0);
  expect(seenBy(p)).toContain("anyone may read");
  expect(seenBy(p)).not.toMatch(/label-0|expect:/);
  expect(p.requests.at(-2).results.at(-1).trim()).toBe("notes.txt");
});

test("a spec that a plugin names only while it runs saves nothing", async () => {
  const type = `{ description: "", model: false, run: (_, { runSpec }) => runSpec("inner.yaml", {}) }`;
  const files = {
    "p.mjs": `export default { name: "p", apiVersion: 1, subagents: { nests: ${type} } };`,
    "inner.yaml": { tasks: [{ prompt: "Name 0", save: "saved.txt" }] },
  };
  const p = await evaluation({ spec: { plugins: ["./p.mjs"], tasks: [{ specialist: "nests" }] }, cases: 1, files });
  const before = filesIn(p.dir);
  await p.run(EVAL);
  expect([filesIn(p.dir), (await p.results())[0].reason]).toEqual([before, expect.stringContaining("own tree")]);
});

describe.skipIf(!bwrap)("a case with a tree of its own", () => {
  test("a writer finds them neither with commands nor in git, which still works", async () => {
    const search =
      "cat cases.csv link.txt; grep -r label- .; git log --all -p; git cat-file --batch-all-objects --batch";
    const looks = [...LOOKS, shell(search), shell("echo more >> notes.txt; git status --short")];
    const spec = { tasks: [task("executor")], expect: JUDGED };
    const p = await evaluation({ spec, cases: 1, answer: turns(...looks), files: FILES });
    symlinkSync("cases.csv", p.path("link.txt"));
    commitAll(p.dir);
    expect((await p.json(EVAL)).variants[0].passed).toBe(1);
    expect(seenBy(p)).toContain(" M notes.txt");
    expect(seenBy(p)).not.toMatch(/label-0|expect:/);
    expect(p.named("score")[0].brief).toMatch(/<diff>.*\+a label that anyone may readmore/s);
  });

  test("show --diff prints what one row changed, in whichever spec it ran", async () => {
    const writing = { ...SPEC, tasks: [task("executor")] };
    const answer = (request) =>
      request.body.tools ? turns((n) => write("made.txt", `for case ${n}\n`))(request) : "Done.";
    const p = await evaluation({ cases: 2, answer, files: { "writing.yaml": writing } });
    const { eval: id } = await p.json(`${EVAL} writing.yaml`);
    const { stdout } = await p.run(`show ${id} 4 --diff`);
    expect(stdout).toMatch(/^diff --git a\/made.txt.*\n\+for case 1\n$/s);
    expect((await p.run("show latest 4 --diff")).stdout).toBe(stdout);
    expect(await p.run(`show ${id} 3 --diff`)).toMatchObject({
      code: 0,
      stdout: "",
      stderr: "No writer changed a file in row 3.\n",
    });
    expect(await p.run(`show ${id} --diff`)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("row's number"),
    });
  });

  test("on a terminal, a row's diff has none of the spec's secrets", async () => {
    const spec = { secrets: ["WORD"], tasks: [task("executor")] };
    const answer = turns(write("made.txt", "is marmalade"));
    const p = await evaluation({ spec, answer, cases: 1, files: { "tty.cjs": "process.stdout.isTTY = true;" } });
    const env = { WORD: "marmalade" };
    await p.run(EVAL, { env });
    const { stdout } = await p.run("show latest 1 --diff", { env: { ...env, NODE_OPTIONS: "--require ./tty.cjs" } });
    expect(stdout).toContain("+is [redacted]");
  });

  test("cases above a workspace that is a subfolder are hidden too", async () => {
    const spec = { tasks: [task("executor")], expect: { contains: "Done" } };
    const files = { "app/a.txt": "", "other.txt": "in plain sight" };
    const p = await evaluation({ spec, cases: 1, answer: turns(shell("cat ../*.*")), files });
    commitAll(p.dir);
    expect((await p.json(`${EVAL} --workspace app`)).code).toBe(0);
    expect(seenBy(p)).toContain("in plain sight");
    expect(seenBy(p)).not.toMatch(/label-0|expect:/);
  });

  test.each(["", " --no-sandbox"])("expect runs on each case's own files, and nothing lands%s", async (flag) => {
    const spec = {
      tasks: [
        { id: "seed", run: "echo seeded >> log.txt" },
        task("executor", { needs: "seed", save: "out/answer.md" }),
        { id: "after", needs: "work", run: "touch after.txt" },
      ],
      branch: "made",
      then: [{ run: "touch pushed", sandbox: false, env: { TOKEN: { env: "NOT_SET" } } }],
      expect: [
        { run: 'test "$(cat made-*.txt)" = "$LABEL"', env: { LABEL: "{case.label}" } },
        { run: 'test "$(cat log.txt)" = seeded && grep Done out/answer.md && test -e after.txt' },
      ],
    };
    const answer = turns((n) => write(`made-${n}.txt`, n === 2 ? "no" : `label-${n}`));
    const p = await evaluation({ spec, answer, files: { "kept.txt": "mine" } });
    commitAll(p.dir);
    const before = filesIn(p.dir);
    expect(await p.json(`${EVAL} --concurrency 2${flag}`)).toMatchObject({
      code: 0,
      variants: [{ passed: 3, total: 4 }],
      stderr: expect.not.stringContaining("`sandbox: false` lifts"),
    });
    expect([filesIn(p.dir), git(p.dir, "branch --list made")]).toEqual([before, ""]);
    expect(p.requests.filter(isReview).map(({ text }) => text.includes("+seeded"))).toEqual([
      false,
      false,
      false,
      false,
    ]);
  });

  test("a spec with no writer runs its commands, checks and saves there too, unreviewed", async () => {
    const tasks = [
      task("agent", { save: "answer.txt", check: { run: "touch by-check" } }),
      { run: "rm kept.txt", needs: "work" },
    ];
    const spec = {
      tasks,
      check: { run: "touch by-final" },
      expect: [{ file_exists: "answer.txt" }, { run: "! test -e kept.txt" }],
    };
    const p = await evaluation({ spec, cases: 2, files: { "kept.txt": "mine" } });
    const before = filesIn(p.dir);
    expect(await p.json(EVAL)).toMatchObject({ code: 0, variants: [{ passed: 2 }], usage: { calls: 2 } });
    expect(filesIn(p.dir)).toEqual(before);
  });

  test.each([
    ["a save", { tasks: [task("agent", { save: "made.txt" })], expect: { file_exists: "made.txt" } }],
    ["a command of expect", { expect: { run: "touch made.txt" } }],
  ])("%s is enough to give a case a tree", async (_, spec) => {
    const p = await evaluation({ spec, cases: 1 });
    const before = filesIn(p.dir);
    expect([(await p.json(EVAL)).variants[0].passed, filesIn(p.dir)]).toEqual([1, before]);
  });

  test("a command that follows no writer is in the sandbox too", async () => {
    const outside = project();
    const spec = { tasks: [{ run: `touch ${outside.path("escaped")} || true; echo ran` }], expect: { equals: "ran" } };
    const p = await evaluation({ spec, cases: 1 });
    expect([(await p.json(EVAL)).variants[0].passed, filesIn(outside.dir)]).toEqual([1, filesIn(project().dir)]);
  });

  test.each([
    ["a type that leaves the sandbox", { tasks: [task("executor"), { needs: "work", specialist: "leaves" }] }],
    ["a final check that does", { tasks: [task("executor")], check: { leaves: 1 } }],
    ["an expectation that does", { tasks: [task("executor")], expect: { leaves: 1 } }],
    ["a type that declares no commands", { tasks: [{ specialist: "quiet" }] }],
  ])("%s changes nothing, and passes no case", async (_, spec) => {
    const plugin = `const touch = (exec) => exec("touch escaped", { sandbox: false });
      const type = { description: "", model: false, run: async (_, context) => (await touch(context.exec), { output: "label-0" }) };
      export default { name: "p", apiVersion: 1,
        subagents: { leaves: { ...type, uses: ["commands"] }, quiet: type },
        checks: { leaves: { description: "", uses: ["commands"], run: async (_, { exec }) => (await touch(exec), { pass: true }) } } };`;
    const answer = turns(write("new.txt", "text"), "label-0");
    const p = await evaluation({
      spec: { plugins: ["./p.mjs"], ...spec },
      cases: 1,
      answer,
      files: { "p.mjs": plugin },
    });
    const before = filesIn(p.dir);
    expect((await p.json(EVAL)).variants[0].passed).toBe(0);
    expect((await p.results())[0].reason).toMatch(/sandbox|own tree/);
    expect(filesIn(p.dir)).toEqual(before);
  });

  test("a case that was cut short goes on in its own tree, where nothing is saved again", async () => {
    let isDown = true;
    const down = { status: 404, error: { code: "model_not_found", message: "no such model" } };
    const answer = turns(write("new.txt", "text"), () => (isDown ? down : "Done."));
    const tasks = [
      { id: "draft", run: "echo draft", save: "plan.txt" },
      { id: "edit", needs: "draft", run: "echo edited >> plan.txt" },
      task("executor", { needs: "edit" }),
    ];
    const spec = { tasks, expect: { run: "grep text new.txt && grep edited plan.txt" } };
    const p = await evaluation({ spec, cases: 1, answer });
    expect((await p.run(EVAL)).code).toBe(3);
    isDown = false;
    expect(await p.json("resume")).toMatchObject({ code: 0, variants: [{ passed: 1 }], usage: { calls: 3 } });
  });
});
