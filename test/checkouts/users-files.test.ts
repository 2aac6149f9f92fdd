// The user's files that git doesn't protect: uncommitted, ignored, private and secret ones.
import * as fs from "node:fs";
import { describe, expect, test } from "vitest";
import { project } from "../support/project.ts";
import { commitAll, git } from "../support/workspace.ts";
import { bwrap, edit, executor, METHODS, shell, team, write } from "./support.ts";

const work = [write("n", "n")];
const thenRun = (run, more = {}) => ({ tasks: [executor("work"), { id: "next", needs: "work", run }], ...more });
const modeOf = (p, path) => fs.statSync(p.path(path)).mode & 0o777;
const alone = { tasks: [executor("work")] };

describe.skipIf(!bwrap).each(["an overlay", "copies"])("with %s", (method) => {
  const on = (spec, turns, files) => team(spec, turns, files, { env: METHODS[method]() });

  test("a writer's git commands take back only its own changes", async () => {
    const undoAll =
      "echo x >> mine; git checkout .; touch junk; git clean -fd; git stash -u; git reset --hard; touch n";
    const p = await on(alone, { work: [shell("git status --short"), shell(undoAll)] }, { mine: "a\n", old: "" });
    p.write({ mine: "a\nedited\n", "draft.md": "notes" });
    fs.rmSync(p.path("old"));
    expect((await p.json("run spec.yaml")).changes.files).toEqual(["n"]);
    expect(p.results("work")[0]).toBe("Exit code 0");
  });

  test("the user's own command sees their real last commit, in a writer's chain too", async () => {
    const tasks = [{ chain: [{ specialist: "executor", prompt: "Do <work>." }, { run: "git rev-parse HEAD" }] }];
    const p = await on({ tasks }, { work: [shell("touch n")] }, {});
    p.write({ "draft.md": "notes" });
    expect((await p.json("run spec.yaml")).output).toBe(git(p.dir, "rev-parse HEAD").trim());
  });

  test("a committed file that is secret or ignored moves with its folder", async () => {
    const files = { "app/.env.production": "A=1\n", "app/kept.log": "log\n", "app/i.js": "x" };
    const p = await on(alone, { work: [shell("git mv app server")] }, files);
    p.write({ ".gitignore": "*.log\n__pycache__\n", "app/__pycache__/a.pyc": "c" });
    await p.run("run spec.yaml");
    expect([p.read("server/.env.production"), p.read("server/kept.log"), p.has("app/i.js")]).toEqual([
      "A=1\n",
      "log\n",
      false,
    ]);
  });

  test.each([
    ["appended to", "echo run >> exports/db", "exports/db", 3],
    ["deleted with its folder", "rm -r exports", "exports/new", 0],
  ])("a file with an old date that the user moves in is not %s", async (_, run, path, code) => {
    const meanwhile = () => {
      p.write({ [path]: "restored" });
      fs.utimesSync(p.path(path), 1000, 1000);
    };
    const spec = {
      tasks: [
        {
          chain: [
            { specialist: "executor", prompt: "Do <work>." },
            { run: "true" },
            { specialist: "executor", prompt: "Do <wait>." },
            { run },
          ],
        },
      ],
    };
    const p = await on(spec, { work, wait: [meanwhile] }, { ".gitignore": "exports\n", "exports/db": "rows\n" });
    expect((await p.run("run spec.yaml")).code).toBe(code);
    expect(p.read(path)).toBe("restored");
  });

  test("an edit of the user's to an ignored file is not lost to a writer's older copy", async () => {
    const meanwhile = () => {
      p.write({ "local.cfg": "a\nb\nc\nmine\n" });
      return edit("local.cfg", "a", "A");
    };
    const p = await on(
      alone,
      { work: [shell("touch local.cfg"), meanwhile] },
      { ".gitignore": "*.cfg\n", "local.cfg": "a\nb\nc\n" },
    );
    await p.run("run spec.yaml");
    expect(p.read("local.cfg")).toContain("mine");
  });

  test("only what `setup` itself wrote is kept from landing", async () => {
    const spec = thenRun("echo built > dist/app.js", {
      setup: "mkdir -p gen; touch dist/.stamp dist/app.js gen/stub.js",
    });
    const p = await on(
      spec,
      { work: [shell("echo mine > gen/real.js")] },
      { ".gitignore": "dist\n", "dist/app.js": "old" },
    );
    expect((await p.json("run spec.yaml")).changes.files).toEqual(["dist/app.js", "gen/real.js"]);
  });

  test("a command's changes to a writer's install land, except in folders of packages", async () => {
    const install = shell(
      "echo 2 > package-lock.json; mkdir -p out .venv/lib; touch out/log .venv/pyvenv.cfg .venv/lib/dep",
    );
    const files = { ".gitignore": "out\n.venv\n", "package-lock.json": "1", "in.csv": "data" };
    const p = await on(thenRun("test -f out/log; touch .venv/lib/more; mv in.csv out"), { work: [install] }, files);
    expect((await p.json("run spec.yaml")).changes.files).toEqual(["in.csv", "out/in.csv", "package-lock.json"]);
  });

  test("a folder that a command emptied stays the same folder", async () => {
    const p = await on(thenRun("rm exports/*.csv"), { work }, { ".gitignore": "*.csv\n", "exports/a.csv": "1" });
    fs.chmodSync(p.path("exports"), 0o751);
    await p.run("run spec.yaml");
    expect([fs.readdirSync(p.path("exports")), modeOf(p, "exports")]).toEqual([[], 0o751]);
  });

  test("a command that moves the user's files to /tmp fails, and one that only works on a copy there doesn't", async () => {
    const files = { ".gitignore": "exports\n", "exports/a.csv": "1" };
    const moving = await on(thenRun("mkdir /tmp/archive; mv exports/a.csv /tmp/archive"), { work }, files);
    expect((await moving.json("run spec.yaml")).tasks.next.reason).toContain(
      "moved exports/a.csv to the sandbox's private /tmp",
    );
    const copying = await on(thenRun("cp exports/a.csv /tmp; rm exports/a.csv"), { work }, files);
    expect((await copying.run("run spec.yaml")).code).toBe(0);
  });
});

describe.skipIf(!bwrap)("the user's files", () => {
  test("under a filter, as with LFS, are not turned into pointers", async () => {
    const p = await team(
      alone,
      { work: [shell("git checkout -- .; touch n")] },
      { ".gitattributes": "*.bin filter=s\n" },
    );
    git(p.dir, "config filter.s.clean cksum");
    p.write({ "m.bin": "real content" });
    commitAll(p.dir);
    expect((await p.json("run spec.yaml")).changes.files).toEqual(["n"]);
  });

  test("that their git ignores everywhere are ignored", async () => {
    const home = project({ ".gitconfig": "[core]\n\texcludesFile = ~/ignored\n", ignored: "*.local\n" });
    const p = await team(alone, { work: [shell("touch n a.local")] }, {}, { env: { HOME: home.dir } });
    expect((await p.json("run spec.yaml")).changes.files).toEqual(["n"]);
  });

  test("with credentials cannot be replaced, where the workspace is their home", async () => {
    const turns = [write(".npmrc", "fund=false\n"), shell("echo x > .netrc; touch n")];
    const p = await team(alone, { work: turns }, { ".npmrc": "_auth=secret", ".netrc": "secret" }, { commit: false });
    await p.runWith("run spec.yaml", { HOME: p.dir });
    expect(p.results("work")[0]).toContain("credentials");
    expect([p.read(".npmrc"), p.read(".netrc"), p.has("n")]).toEqual(["_auth=secret", "secret", true]);
  });

  test("that are private stay so when they are moved, and when an undo brings them back", async () => {
    const p = await team(
      thenRun("mkdir out; mv keys/id out; rmdir keys"),
      { work },
      { ".gitignore": "keys\nout\n", "keys/id": "k" },
    );
    fs.chmodSync(p.path("keys/id"), 0o600);
    fs.chmodSync(p.path("keys"), 0o700);
    await p.run("run spec.yaml");
    expect(modeOf(p, "out/id")).toBe(0o600);
    p.write({ "out/id": "other" });
    await p.run("undo");
    expect([modeOf(p, "keys"), modeOf(p, "keys/id")]).toEqual([0o700, 0o600]);
  });

  test("that are private can be moved and made to run", async () => {
    const p = await team(alone, { work: [shell("mkdir bin; mv s.sh bin; chmod +x bin/s.sh")] }, { "s.sh": "true" });
    fs.chmodSync(p.path("s.sh"), 0o640);
    await p.run("run spec.yaml");
    expect(modeOf(p, "bin/s.sh")).toBe(0o750);
  });

  test("get no build of a writer's that is only a copy of what it moved", async () => {
    const p = await team(
      alone,
      { work: [shell("git mv src lib; cp -r lib dist")] },
      { ".gitignore": "dist\n", "src/a.js": "a" },
    );
    expect((await p.json("run spec.yaml")).changes.files).toEqual(["lib/a.js", "src/a.js"]);
  });

  test("that are uncommitted look the same to a check each time that it runs", async () => {
    const tasks = [executor("work", { check: { run: "git diff --quiet HEAD -- mine" } })];
    const p = await team({ limits: { fixes: 0 }, tasks }, { work }, { mine: "a" });
    p.write({ mine: "edited" });
    expect((await p.run("run spec.yaml")).code).toBe(0);
  });

  test("that may hold secrets are not quoted to the reviewer, though they are committed", async () => {
    const p = await team(alone, { work: [shell("echo B=2 >> .env")] }, { ".env": "A=plain-value\n" });
    await p.run("run spec.yaml");
    expect(p.reviews()[0].text).toContain("it may hold secrets");
    expect(p.reviews()[0].text).not.toContain("plain-value");
  });

  test("in their git history cannot be written through the checkout's", async () => {
    const borrowed = "head -1 .git/objects/info/alternates";
    const p = await team(alone, { work: [shell(`touch "$(${borrowed})/planted"`)] });
    await p.run("run spec.yaml");
    expect(p.results("work")[0]).toContain("Read-only file system");
    expect(p.has(".git/objects/planted")).toBe(false);
  });

  test("that a merge cannot mend are named as being in the way", async () => {
    const p = await team(alone, { work: [shell("echo A=2 > .env")] }, { ".env": "A=1\n" });
    p.write({ ".env": "A=secret\n" });
    expect((await p.json("run spec.yaml")).reason).toContain("in the way: .env. Put that right");
  });

  test("get no tool's cache; source files are named first; and a later build doesn't block an undo", async () => {
    const build =
      "mkdir -p dist node_modules/.vite; echo 1 > node_modules/.vite/results; for n in 1 2 3 4 5 6; do echo 1 > dist/$n; done";
    const p = await team(thenRun(build), { work }, { ".gitignore": "dist\nnode_modules\n" });
    expect((await p.run("run spec.yaml")).stderr).toContain("Changed 7 files: n, dist/1");
    p.write({ "dist/1": "built again" });
    expect(await p.run("undo")).toMatchObject({ code: 0, stderr: expect.stringContaining("stay as they are: dist/1") });
    expect([p.has("n"), fs.readdirSync(p.path("dist"))]).toEqual([false, ["1"]]);
  });

  test("can be taken back after an undo that took back only a save", async () => {
    const tasks = [executor("work", { save: "report.md" }), { needs: "work", specialist: "approval" }];
    const p = await team({ tasks }, { work });
    for (const command of ["run spec.yaml", "undo", "apply"]) await p.run(command);
    expect(p.has("n")).toBe(true);
    await p.run("undo");
    expect(p.has("n")).toBe(false);
  });

  test("beside the checkouts are not swept, whatever they hold", async () => {
    const cache = project();
    const shelf = cache.path("wavework/checkouts");
    function lookAbandoned() {
      const own = fs.readdirSync(shelf).find((name) => name.startsWith("run-"));
      const owner = JSON.parse(fs.readFileSync(`${shelf}/${own}/owner`, "utf8"));
      cache.write({ "wavework/checkouts/photos/owner": JSON.stringify({ ...owner, runFolder: "/gone" }) });
    }
    const p = await team(alone, { work: [lookAbandoned] }, {}, { env: { XDG_CACHE_HOME: cache.dir } });
    await p.run("run spec.yaml");
    await p.run("prune");
    expect(fs.existsSync(`${shelf}/photos`)).toBe(true);
  });

  test("a virtual environment finds the Python that it was made from", async () => {
    const base = project({ "bin/python3": "", "lib/os.py": "found" });
    const files = { ".gitignore": ".venv\n", ".venv/pyvenv.cfg": `home = ${base.path("bin")}\n` };
    const p = await team(thenRun(`cat ${base.path("lib/os.py")}`), { work }, files);
    expect((await p.json("run spec.yaml")).output).toBe("found");
  });

  test("a writer whose `setup` fails has failed", async () => {
    const p = await team({ setup: "exit 7", tasks: [executor("work", { retries: 0 })] }, { work: [shell("true")] });
    expect((await p.json("run spec.yaml")).reason).toContain("setup failed with exit code 7. It runs");
  });
});
