import * as fs from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { approval } from "../support/answers.ts";
import { latch } from "../support/model-server.ts";
import { project } from "../support/project.ts";
import { git } from "../support/workspace.ts";
import { bwrap, edit, executor, filesIn, shell, team, write } from "./support.ts";

const LINES = { "a.txt": "one\ntwo\nthree\n" };
const go = { id: "go", needs: "work", specialist: "approval" };

describe.skipIf(!bwrap)("landing", () => {
  test("merges with the user's edits to other lines, and keeps a file's rights", async () => {
    const meanwhile = () => {
      p.write({ "a.txt": "one\ntwo\nmine\n" });
      fs.chmodSync(p.path("a.txt"), 0o600);
      return approval;
    };
    const p = await team(
      { tasks: [executor("work")] },
      { work: [edit("a.txt", "one", "1")], review: [meanwhile] },
      LINES,
    );
    await p.run("run spec.yaml");
    expect(p.read("a.txt")).toBe("1\ntwo\nmine\n");
    expect(fs.statSync(p.path("a.txt")).mode & 0o777).toBe(0o600);
    expect((await p.run("show --diff")).stdout).not.toContain("mine");
  });

  test("writes nothing on a conflict; a resume gives that to a fix, and reviews again", async () => {
    const meanwhile = () => {
      p.write({ "a.txt": "mine\ntwo\nthree\n" });
      return approval;
    };
    const turns = {
      work: [edit("a.txt", "one", "1"), write("b.txt", "b")],
      fix: [edit("a.txt", "mine", "mine 1")],
      review: [meanwhile],
    };
    const p = await team({ tasks: [executor("work")] }, turns, LINES);
    expect(await p.json("run spec.yaml")).toMatchObject({
      code: 3,
      reason: expect.stringContaining("your own edits to a.txt"),
      changes: { landed: false },
    });
    expect(p.has("b.txt")).toBe(false);

    expect((await p.run("resume")).code).toBe(0);
    expect(p.attempts("fix")[0].prompt).toMatch(/changes to a.txt conflict with edits.*-one\n\+1/s);
    expect(p.reviews()[1].prompt).toContain("-mine\n+mine 1");
    expect(filesIn(p.dir)).toMatchObject({ "a.txt": "mine 1\ntwo\nthree\n", "b.txt": "b" });
  });

  test.each([
    ["an edit to an ignored file", edit("app.db", "rows", "run's"), { "app.db": "user's" }],
    ["a new file at the same path", write("new.txt", "run's"), { "new.txt": "user's" }],
    ["a folder where the run has a file", write("new", "run's"), { "new/file": "user's" }],
    ["a file where the run has a folder", write("new/file", "run's"), { new: "user's" }],
    ["an edit to a file that the run deletes", shell("rm a.txt"), { "a.txt": "user's" }],
  ])("stops for %s", async (_, turn, edits) => {
    let before = {};
    const meanwhile = () => {
      p.write(edits);
      before = filesIn(p.dir);
      return approval;
    };
    const p = await team(
      { tasks: [executor("work")] },
      { work: [turn, write("other", "")], review: [meanwhile] },
      { ...LINES, ".gitignore": "*.db", "app.db": "rows" },
    );
    expect((await p.run("run spec.yaml")).code).toBe(3);
    expect(filesIn(p.dir)).toEqual(before);
  });

  test("stops if the user edits an ignored file while a `run` task changes it", async () => {
    const signals = project();
    const run = `echo run >> app.db; touch ${signals.path("began")}; until [ -e ${signals.path("go")} ]; do sleep 0.02; done`;
    const spec = { sandbox: { writable: [signals.dir] }, tasks: [executor("work"), { needs: "work", run }] };
    const p = await team(spec, {}, { ".gitignore": "*.db", "app.db": "rows\n" });
    const { ended } = p.start("run spec.yaml");
    await vi.waitUntil(() => fs.existsSync(signals.path("began")), 30_000);
    fs.appendFileSync(p.path("app.db"), "user\n");
    signals.write({ go: "" });
    expect((await ended).code).toBe(3);
    expect(p.read("app.db")).toBe("rows\nuser\n");
  });

  test("never writes through a link that the user has put on the way", async () => {
    const elsewhere = project();
    const meanwhile = () => {
      fs.symlinkSync(elsewhere.dir, p.path("out"));
      return approval;
    };
    const p = await team({ tasks: [executor("work")] }, { work: [write("out/file", "")], review: [meanwhile] });
    expect((await p.run("run spec.yaml")).code).toBe(3);
    expect(filesIn(elsewhere.dir)).toEqual({});
  });

  test("of two runs at once takes only each one's own changes", async () => {
    const [reviewed, both] = [[], latch()];
    const wait = (request) => {
      if (reviewed.push(request) === 2) both.open();
      return both.opened.then(() => approval);
    };
    const spec = { inputs: { id: {} }, tasks: [{ specialist: "executor", prompt: "Do <{inputs.id}>." }] };
    const p = await team(
      spec,
      { a: [edit("a.txt", "one", "1")], b: [edit("a.txt", "three", "3"), write("b.txt", "")], review: [wait, wait] },
      LINES,
    );
    const [a, b] = await Promise.all(["a", "b"].map((id) => p.json(`run spec.yaml -i id=${id}`)));
    expect(a.changes.files).toEqual(["a.txt"]);
    expect(b.changes.files).toEqual(["a.txt", "b.txt"]);
    expect(p.read("a.txt")).toBe("1\ntwo\n3\n");
  });

  test("does not come before an approval, nor after a rejection", async () => {
    const tasks = [executor("work"), go, { id: "tell", needs: "go", if: "failure()", run: "ls", sandbox: false }];
    const p = await team({ tasks }, { work: [write("new.txt", "")] });
    expect((await p.run("run spec.yaml")).code).toBe(3);
    expect((await p.json("resume --reject go")).tasks.tell.output).toBe("spec.yaml");
    expect(p.has("new.txt")).toBe(false);
  });

  test("comes before an unsandboxed command, whose work is the base for what follows", async () => {
    const commit = "git add -A; git -c user.name=a -c user.email=a@b commit -qm second; echo made > made.txt";
    const tasks = [
      executor("work"),
      { id: "commit", needs: "work", run: commit, sandbox: false },
      executor("more", { needs: "commit" }),
    ];
    const p = await team(
      { tasks },
      { work: [write("new.txt", "")], more: [shell("git log --format=%s; cat made.txt; touch more.txt")] },
    );
    expect((await p.json("run spec.yaml")).changes.files).toEqual(["more.txt", "new.txt"]);
    expect(p.results("more")).toEqual(["Exit code 0\nThe workspace, with its uncommitted work\nsecond\nfirst\nmade"]);
    expect(p.reviews()[1].prompt.match(/^diff .*/gm)).toEqual(["diff --git a/more.txt b/more.txt"]);
  });

  test("stops before an unsandboxed command if the user has broken the workspace, with no fix", async () => {
    const tasks = [executor("work"), go, { needs: "go", run: "touch published", sandbox: false }];
    const p = await team({ tasks, check: { run: "grep two a.txt" } }, { work: [write("new.txt", "")] }, LINES);
    await p.run("run spec.yaml");
    p.write({ "a.txt": "broken" });
    for (const args of ["resume --approve go", "resume"]) {
      expect(await p.json(args)).toMatchObject({ code: 3, reason: expect.stringContaining("has been edited") });
    }
    expect(p.has("published")).toBe(false);
    expect(p.attempts("fix")).toEqual([]);
    p.write(LINES);
    expect((await p.run("resume")).code).toBe(0);
    expect(p.has("published")).toBe(true);
  });

  test("under --fail-fast, no further unsandboxed command starts once one has failed", async () => {
    const ship = {
      id: "ship",
      needs: "work",
      for_each: [1, 2, 3, 4],
      run: "printf x >> shipped; false",
      sandbox: false,
    };
    const p = await team(
      { tasks: [executor("work"), ship], limits: { concurrency: 1 } },
      { work: [write("new.txt", "")] },
    );
    await p.run("run spec.yaml --fail-fast");
    expect(p.read("shipped")).toBe("x");
  });

  test("resumes in a fresh, shallow clone of a later commit, with an unfinished attempt's changes too", async () => {
    let isOut = true;
    const outOfQuota = () =>
      isOut ? { status: 429, error: { code: "insufficient_quota", message: "quota" } } : "Done.";
    const tasks = [executor("work"), executor("more", { needs: "work" })];
    const files = { ...LINES, "deep/b.txt": "one\ntwo\nthree\n", "other/c.txt": "c" };
    const p = await team(
      { tasks },
      { work: [edit("a.txt", "one", "1")], more: [edit("deep/b.txt", "one", "1"), outOfQuota] },
      files,
    );
    expect((await p.run("run spec.yaml")).code).toBe(3);
    p.write({ "a.txt": "one\ntwo\n3\n", "deep/b.txt": "one\ntwo\n3\n", "other/c.txt": "newer" });
    git(p.dir, "commit -qam later");
    const clone = project({}, p.env);
    git(clone.dir, `clone -q --depth 1 file://${p.dir} .`);
    fs.cpSync(p.path(".wavework/runs"), clone.path(".wavework/runs"), { recursive: true });
    fs.rmSync(p.path(".git"), { recursive: true });

    expect((await clone.run("show more --diff")).stdout).toContain("-one\n+1");
    isOut = false;
    expect((await clone.run("resume")).code).toBe(0);
    expect(filesIn(clone.dir)).toMatchObject({
      "a.txt": "1\ntwo\n3\n",
      "deep/b.txt": "1\ntwo\n3\n",
      "other/c.txt": "newer",
    });
  });
});

describe.skipIf(!bwrap)("undo", () => {
  async function landed() {
    const p = await team(
      { tasks: [executor("work", { save: "out/report.md" })] },
      { work: [edit("a.txt", "one", "1"), write("new.txt", "")] },
      LINES,
    );
    const before = filesIn(p.dir);
    await p.run("run spec.yaml");
    return { ...p, before };
  }

  test("takes back what was landed and saved, and keeps later edits", async () => {
    const p = await landed();
    p.write({ "a.txt": "1\ntwo\nlater\n" });
    expect((await p.run("undo")).stderr).toContain("Took back 3 files");
    expect(filesIn(p.dir)).toEqual({ ...p.before, "a.txt": "one\ntwo\nlater\n" });
    expect((await p.run("undo")).stderr).toContain("nothing");
  });

  test.each(["a.txt", "out/report.md"])("changes nothing if %s conflicts", async (path) => {
    const p = await landed();
    p.write({ [path]: "later\n" });
    const edited = filesIn(p.dir);
    expect(await p.run("undo")).toMatchObject({ code: 1, stderr: expect.stringContaining(path) });
    expect(filesIn(p.dir)).toEqual(edited);
  });

  test.each([
    ["undo", (p) => p.run("undo")],
    [
      "a revert by hand",
      (p) => {
        p.write(LINES);
        fs.rmSync(p.path("new.txt"));
      },
    ],
  ])("after %s, a resume reports no change as made, and `apply` lands them again", async (_, takeBack) => {
    const p = await landed();
    await takeBack(p);
    const result = await p.json("resume");
    expect(result).toMatchObject({ code: 1, changes: { files: [], landed: false } });
    expect(result.stderr).not.toContain("Changed");
    await p.run("apply");
    expect(await p.json("resume")).toMatchObject({ code: 0, changes: { files: ["a.txt", "new.txt"], landed: true } });
    expect(filesIn(p.dir)).toMatchObject({ "a.txt": "1\ntwo\nthree\n", "out/report.md": "Done." });
  });

  test("puts back what a run with no writer saved over", async () => {
    const p = project({
      "spec.yaml": { tasks: ["old", "empty", "new"].map((save) => ({ run: "echo saved", save })) },
      old: "mine",
      empty: "",
    });
    const before = filesIn(p.dir);
    await p.run("run spec.yaml");
    expect((await p.run("undo")).code).toBe(0);
    expect(filesIn(p.dir)).toEqual(before);
  });
});

describe.skipIf(!bwrap)("prune", () => {
  test("frees finished runs, and keeps recent ones and unlanded work unless it is told otherwise", async () => {
    const p = await team({ tasks: [executor("work"), { run: "test -e pass" }] }, { work: [write("new.txt", "")] });
    const { run: unlanded } = await p.json("run spec.yaml");
    p.write({ pass: "" });
    await p.run("run spec.yaml");
    const runs = () => fs.readdirSync(p.path(".wavework/runs"));
    await p.run("prune");
    expect(runs()).toHaveLength(2);
    expect((await p.run("prune --older-than 0")).stderr).toContain("--unlanded frees");
    expect(runs()).toEqual([unlanded]);
    await p.run("prune --older-than 0s --unlanded");
    expect(runs()).toEqual([]);
    expect(await p.run("prune --older-than soon")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("duration"),
    });
  });

  test("leaves a run that is under way, and frees its checkouts once it is killed", async () => {
    const [cache, began] = [project(), latch()];
    const p = await team(
      { tasks: [executor("work")] },
      {
        work: [
          () => {
            began.open();
            return latch().opened;
          },
        ],
      },
      {},
      { env: { XDG_CACHE_HOME: cache.dir } },
    );
    const { child, ended } = p.start("run spec.yaml");
    await began.opened;
    const hasCheckout = () =>
      fs.readdirSync(cache.dir, { recursive: true }).some((path) => /session.*spec.yaml$/.test(path));
    expect((await p.run("prune --older-than 0 --unlanded")).stderr).toBe("Freed 0 runs.\nKept 1 run in use.\n");
    expect(hasCheckout()).toBe(true);
    child.kill("SIGKILL");
    await ended;
    expect((await p.run("prune")).stderr).toContain("the checkouts that 1 run had left");
  });
});
