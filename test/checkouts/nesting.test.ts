// Writers in chains, nested specs and plugins, and what a review in mid-run waits for.

import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { approval, call, objection } from "../support/answers.ts";
import { bwrap, edit, executor, shell, team, write } from "./support.ts";

const LINES = { "a.txt": "one\ntwo\nthree\n" };
const json = JSON.stringify;
const nested = (id, more = {}) => ({ id, specialist: "spec", with: { path: "in.yaml" }, ...more });
const step = (id) => ({ specialist: "executor", prompt: `Do <${id}>.` });
const after = (...needs) => ({ id: "go", needs, specialist: "approval" });
const WRITER = { "in.yaml": json({ tasks: [executor("w")] }) };

describe.skipIf(!bwrap)("a task that runs a spec", () => {
  test("has its check run on what that spec wrote", async () => {
    const tasks = [nested("n", { retries: 0, check: { run: "grep -q two a.txt" } })];
    const p = await team({ tasks }, { w: [shell("echo broken > a.txt")] }, { ...LINES, ...WRITER });
    expect((await p.json("run spec.yaml")).tasks.n.status).toBe("failed");
    expect(p.read("a.txt")).toBe(LINES["a.txt"]);
  });

  test("keeps its check in the final check", async () => {
    const tasks = [nested("n", { check: { file_exists: "x" } }), executor("later", { needs: "n" })];
    const turns = { w: [write("x", "x")], later: [shell("mv x y")], fix: [write("x", "again")] };
    const p = await team({ tasks }, turns, WRITER);
    expect((await p.json("run spec.yaml")).changes.files).toEqual(["x", "y"]);
  });

  test("shows that spec the changes of its chain", async () => {
    const tasks = [{ id: "n", chain: [step("w"), { specialist: "spec", with: { path: "in.yaml" } }] }];
    const files = { ...LINES, "in.yaml": json({ tasks: [{ run: "cat a.txt" }] }) };
    const p = await team({ tasks }, { w: [shell("echo new > a.txt")] }, files);
    expect((await p.json("run spec.yaml")).output).toBe("new");
  });

  test("leaves nothing of a chain that then fails", async () => {
    const tasks = [{ id: "n", retries: 0, chain: [step("w"), { specialist: "spec", with: { path: "in.yaml" } }] }];
    const p = await team({ tasks }, { w: [write("x", "x")] }, { "in.yaml": json({ tasks: [{ run: "exit 1" }] }) });
    expect((await p.json("run spec.yaml")).changes.files).toEqual([]);
  });

  test.each(["x", "y"])("keeps only the changes of %s, once that is the only item", async (kept) => {
    const inner = { inputs: { f: {} }, tasks: [{ id: "w", ...step("{inputs.f}") }] };
    const each = (items) => nested("n", { for_each: items, with: { path: "in.yaml", inputs: { f: "{item}" } } });
    const turns = { x: [write("x", "x")], y: [write("y", "y")] };
    const p = await team({ tasks: [each(["x", "y"]), after("n")] }, turns, { "in.yaml": json(inner) });
    await p.run("run spec.yaml");
    editTasks(p, [each([kept])]);
    expect((await p.json("resume")).changes.files).toEqual([kept]);
  });

  test("loses its nested changes once it runs no spec", async () => {
    const p = await team({ tasks: [nested("n"), after("n")] }, { w: [write("x", "x")], n: [write("y", "y")] }, WRITER);
    await p.run("run spec.yaml");
    editTasks(p, [executor("n")]);
    expect((await p.json("resume")).changes.files).toEqual(["y"]);
  });

  test("holds back another task's landing until its chain is verified", async () => {
    const tasks = [
      { id: "n", retries: 0, chain: [step("w"), { specialist: "spec", with: { path: "in.yaml" } }] },
      { id: "m", chain: [step("m"), { run: "true", sandbox: false }] },
    ];
    const files = { "in.yaml": json({ tasks: [{ run: "sleep 1; false" }] }) };
    const p = await team({ tasks }, { w: [write("bad", "")], m: [write("good", "")] }, files);
    await p.run("run spec.yaml");
    expect([p.has("good"), p.has("bad")]).toEqual([true, false]);
  });

  test("lands its chain's changes for a command of that spec", async () => {
    const tasks = [{ id: "n", chain: [step("w"), { specialist: "spec", with: { path: "in.yaml" } }] }];
    const files = { "in.yaml": json({ tasks: [{ run: "cat x", sandbox: false }] }) };
    const p = await team({ tasks }, { w: [write("x", "landed")] }, files);
    expect((await p.json("run spec.yaml")).output).toBe("landed");
  });

  test("that failed in a chain gets both writers' changes back on a resume", async () => {
    const tasks = [{ id: "n", retries: 0, chain: [step("x"), { specialist: "spec", with: { path: "in.yaml" } }] }];
    const inner = (run) => ({ "in.yaml": json({ tasks: [executor("w"), { id: "t", needs: "w", run }] }) });
    const turns = { x: [edit("a.txt", "two", "TWO")], w: [edit("a.txt", "TWO", "TWO2")] };
    const p = await team({ tasks }, turns, { ...LINES, ...inner("false") });
    await p.run("run spec.yaml");
    p.write(inner("true"));
    await p.run("resume");
    expect(p.read("a.txt")).toContain("TWO2");
  });

  test("as a chain's first step is not done again by a resume", async () => {
    const tasks = [{ id: "n", chain: [{ specialist: "spec", with: { path: "in.yaml" } }, step("x")] }, after("n")];
    const p = await team({ tasks }, { w: [write("w", "")], x: [write("x", "")] }, WRITER);
    await p.run("run spec.yaml");
    expect((await p.json("resume --approve go")).changes.files).toEqual(["w", "x"]);
    expect(p.attempts("w")).toHaveLength(1);
  });

  test("takes its dependants' changes out with those of an edited writer inside it", async () => {
    const tasks = [nested("n"), executor("d", { needs: "n" })];
    const turns = {
      w: [edit("a.txt", "two", "v1")],
      w2: [shell("ls"), edit("a.txt", "two", "v2")],
      d: [shell("sed -i 's/^v.$/&d/' a.txt; touch from-d")],
    };
    const p = await team({ tasks: [...tasks, after("d")] }, turns, { ...LINES, ...WRITER });
    await p.run("run spec.yaml");
    editTasks(p, tasks);
    p.write({ "in.yaml": json({ tasks: [{ id: "w", ...step("w2") }] }) });
    await p.run("resume");
    expect(p.read("a.txt")).toBe("one\nv2d\nthree\n");
    expect(p.results("w2")[0]).not.toContain("from-d");
    expect(p.attempts("fix")).toEqual([]);
  });
});

function editTasks(p, tasks) {
  p.write({ "spec.yaml": json({ ...parse(p.read("spec.yaml")), tasks }) });
}

describe.skipIf(!bwrap)("a resume", () => {
  test("drops the changes of a step that was removed from a chain", async () => {
    const turns = { x: [write("x", "x")], y: [write("y", "y"), shell("echo more >> x")] };
    const p = await team({ tasks: [{ id: "n", chain: [step("x"), step("y")] }, after("n")] }, turns);
    await p.run("run spec.yaml");
    editTasks(p, [{ id: "n", chain: [step("x")] }]);
    expect((await p.json("resume")).changes.files).toEqual(["x"]);
    expect(p.read("x")).toBe("x");
    expect(p.attempts("x")).toHaveLength(1);
  });

  test("runs a command again once a writer that it relied on is removed", async () => {
    const tasks = [executor("x"), { id: "t", needs: "x", run: "test -f y" }];
    const turns = { x: [write("x", "x")], y: [write("y", "y")] };
    const p = await team({ limits: { fixes: 0 }, tasks: [...tasks, executor("y"), after("t")] }, turns);
    await p.run("run spec.yaml");
    editTasks(p, tasks);
    expect((await p.json("resume")).reason).toContain("the task t passed earlier, and now fails");
  });

  test("forgets a conflict between changes that are both done afresh", async () => {
    const tasks = (x, y) => [
      { id: "r", run: "true" },
      { id: "x", ...step(x) },
      { id: "y", needs: "r", ...step(y) },
    ];
    const turns = {
      x: [edit("a.txt", "two", "v1")],
      y: [edit("a.txt", "v1", "v1y")],
      x2: [edit("a.txt", "two", "v2")],
      y2: [write("y", "y")],
    };
    const p = await team({ tasks: [...tasks("x", "y"), after("x", "y")] }, turns, LINES);
    await p.run("run spec.yaml");
    editTasks(p, tasks("x2", "y2"));
    expect((await p.json("resume")).changes.files).toEqual(["a.txt", "y"]);
    expect(p.attempts("fix")).toEqual([]);
  });

  test("tells a fix of changes that the user's edits displaced, though other findings were waiting", async () => {
    let fix = [call("give_up", { reason: "no" })];
    const turns = {
      w: [edit("a.txt", "two", "FEATURE"), write("b", "b")],
      fix: () => fix,
      review: [objection("b is poor"), approval],
    };
    const p = await team({ tasks: [executor("w")] }, turns, LINES);
    await p.run("run spec.yaml");
    p.write({ "a.txt": "one\nmine\nthree\n" });
    fix = [edit("a.txt", "mine", "mine FEATURE")];
    expect((await p.run("resume")).code).toBe(0);
    expect(p.attempts("fix").at(-1).prompt).toContain("+FEATURE");
  });
});

describe.skipIf(!bwrap)("a review in mid-run", () => {
  const slowly = (turn) => () => delay(700).then(() => turn);

  test("waits for the other items that are being written", async () => {
    const tasks = [{ for_each: ["x", "y"], chain: [step("{item}"), { run: "true", sandbox: false }] }];
    const turns = { x: [write("x", "x")], y: [slowly(write("y", "y"))] };
    const p = await team({ check: [{ run: "test -f x -a -f y" }], tasks }, turns);
    expect((await p.run("run spec.yaml")).code).toBe(0);
    expect([p.attempts("fix").length, p.reviews().length]).toEqual([0, 1]);
  });

  test("takes in a verified writer of the same wave, and is not told of one that failed", async () => {
    const chain = { id: "n", chain: [step("x"), { specialist: "approval" }] };
    const turns = { x: [write("x", "x")], y: [slowly(write("y", "y"))], z: [call("give_up", { reason: "no" })] };
    const p = await team(
      { check: [{ run: "test -f y" }], tasks: [chain, executor("y"), executor("z", { retries: 0 })] },
      turns,
    );
    await p.run("run spec.yaml");
    expect(p.attempts("fix")).toEqual([]);
    expect(p.reviews()[0].prompt).toContain("Do <y>");
    expect(p.reviews()[0].prompt).not.toContain("Do <z>");
  });

  test("is not started by a command that runs because of a failure, and nothing lands", async () => {
    const tasks = [
      executor("w"),
      { id: "t", needs: "w", run: "grep -q two a.txt" },
      { id: "tell", if: "tasks.t.status == 'failed'", run: "echo told", sandbox: false },
    ];
    const p = await team({ tasks }, { w: [shell("echo broken > a.txt")] }, LINES);
    expect((await p.json("run spec.yaml")).tasks.tell.output).toBe("told");
    expect(p.read("a.txt")).toBe(LINES["a.txt"]);
  });

  test("lands nothing after a person's no, even for a command that doesn't need that approval", async () => {
    const tasks = [
      executor("w"),
      after("w"),
      { id: "t", needs: "w", run: "true" },
      { id: "pub", needs: "t", run: "true", sandbox: false },
    ];
    const p = await team({ tasks }, { w: [write("x", "")] });
    await p.run("run spec.yaml");
    expect((await p.json("resume --reject go")).tasks.pub.reason).toContain("go was rejected");
    expect(p.has("x")).toBe(false);
  });

  test("sends a plugin's writer that conflicts back to the merged files", async () => {
    const plugin = `export default { name: "p", apiVersion: 1, subagents: { asker: { description: "x", model: false, writes: true, uses: ["person"],
      async run(_, { task, workspace, suspend }) {
        await workspace.read("a.txt");
        await workspace.update("a.txt", (text) => text.replace(/^two.*$/m, (line) => line.includes(task.id) ? line : line + task.id));
        await suspend("ok?");
        return { output: "done" };
      } } } };`;
    const tasks = ["x", "y"].map((id) => ({ id, specialist: "asker", prompt: "x" }));
    const p = await team({ plugins: ["./p.mjs"], tasks }, {}, { ...LINES, "p.mjs": plugin });
    expect((await p.run("run spec.yaml")).code).toBe(3);
    expect((await p.run("resume --approve x --approve y")).code).toBe(0);
    expect(p.read("a.txt")).toMatch(/^two(xy|yx)$/m);
  });
});

test.skipIf(!bwrap)(
  "what a writer put in an ignored file is reviewed if a later step brings it into the tree",
  async () => {
    const tasks = [{ chain: [step("w"), { run: "cp gen/t.js src.js" }] }];
    const p = await team({ tasks }, { w: [shell("echo model > gen/t.js")] }, { ".gitignore": "gen\n", "gen/t.js": "" });
    await p.run("run spec.yaml");
    expect(p.reviews()[0].prompt).toContain("+model");
  },
);
