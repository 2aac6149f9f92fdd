import * as fs from "node:fs";
import { describe, expect, test } from "vitest";
import { call } from "../support/answers.ts";
import { latch } from "../support/model-server.ts";
import { git } from "../support/workspace.ts";
import { bwrap, edit, executor, filesIn, METHODS, shell, team, write } from "./support.ts";

const IGNORED = {
  ".gitignore": "node_modules\ndist\n*.db\n.env\n",
  "node_modules/dep/index.js": "dep\n",
  "dist/old.js": "old\n",
  "app.db": "rows\n",
  "a.txt": "a\n",
};

describe.skipIf(!bwrap).each(Object.keys(METHODS))("with %s", (method) => {
  const staffed = (spec, turns, files = IGNORED) => team(spec, turns, files, { env: METHODS[method]() });

  test("commands see the ignored files at the workspace's path, and cannot harm the user's", async () => {
    const commands = [
      "pwd; cat node_modules/dep/index.js",
      "echo patched >> node_modules/dep/index.js; git clean -fdxq -e node_modules; ls; echo b > a.txt",
    ];
    const p = await staffed({ tasks: [executor("work")] }, { work: commands.map(shell) });
    const before = filesIn(p.dir);
    const result = await p.json("run spec.yaml");
    expect(p.results("work")).toEqual([`Exit code 0\n${p.dir}\ndep`, "Exit code 0\na.txt\nnode_modules\nspec.yaml"]);
    expect(result.changes).toEqual({ files: ["a.txt"], landed: true, branch: null });
    expect(filesIn(p.dir)).toEqual({ ...before, "a.txt": "b\n" });
    expect(result.notices.join()).toMatch(/stay in its checkout: app.db, dist.*node_modules\/dep/);
    expect(p.reviews()[0].prompt).toMatch(/ignored files.*node_modules\/dep/);
  });

  test("a check that passes only on a patched node_modules fails the run", async () => {
    const tasks = [executor("work", { check: { run: "grep patched node_modules/dep/index.js" } })];
    const p = await staffed(
      { tasks, limits: { fixes: 0 } },
      { work: [shell("echo patched >> node_modules/dep/index.js")] },
    );
    const result = await p.json("run spec.yaml");
    expect(result.tasks.work.status).toBe("done");
    expect(result.reason).toContain("grep patched");
  });

  test("a folder serves the next task with nothing left of the last", async () => {
    const look = "cat node_modules/dep/index.js dist/* app.db; ls -A . dist; git log --format=%s";
    const spoil = [
      "echo x > node_modules/dep/index.js; mkdir node_modules/new; touch n.db; git commit -q --allow-empty -m mine",
      "rm -r dist app.db; mkdir dist; touch dist/new.js",
    ];
    const tasks = ["clean", "one", "first", "two", "second"].map((id, index, ids) =>
      executor(id, { needs: ids.slice(index - 1, index) }),
    );
    const turns = {
      clean: [shell(look)],
      one: [shell(spoil[0])],
      first: [shell(look)],
      two: [shell(spoil[1])],
      second: [shell(look)],
    };
    const p = await staffed({ tasks, limits: { concurrency: 1 } }, turns);
    expect((await p.run("run spec.yaml")).code).toBe(0);
    expect(p.results("clean")[0]).toContain("dep\nold\nrows");
    expect(p.results("first")).toEqual(p.results("clean"));
    expect(p.results("second")).toEqual(p.results("clean"));
  });

  test("file tools read ignored files as the commands have left them", async () => {
    const read = (path) => call("read", { path });
    const turns = [
      read("node_modules/link/index.js"),
      call("grep", { pattern: "dep", path: "node_modules" }),
      shell("rm -r dist app.db; mkdir dist; echo new > dist/new.js"),
      read("dist/old.js"),
      read("app.db"),
      read("dist/new.js"),
      call("grep", { pattern: ".", path: "dist" }),
      shell("rm -r node_modules"),
      write("node_modules/mine.js", "mine\n"),
      shell("ls node_modules"),
    ];
    const p = await staffed({ tasks: [executor("work")] }, { work: turns });
    fs.symlinkSync("dep", p.path("node_modules/link"));
    await p.run("run spec.yaml");
    const gone = expect.stringContaining("does not exist");
    const [linked, found, , old, db, made, listed, , , last] = p.results("work");
    expect({ linked, found, old, db, made, listed, last }).toEqual({
      linked: "1\tdep",
      found: "node_modules/dep/index.js:1:dep",
      old: gone,
      db: gone,
      made: "1\tnew",
      listed: "dist/new.js:1:new",
      last: "Exit code 0\nmine.js",
    });
  });

  test("an ignored file that a tool writes is reviewed, lands and can be undone", async () => {
    const p = await staffed(
      { tasks: [executor("work")] },
      { work: [edit("app.db", "rows", "more rows"), write("dist/new.js", "new\n")] },
    );
    const before = filesIn(p.dir);
    expect((await p.json("run spec.yaml")).changes.files).toEqual(["app.db", "dist/new.js"]);
    expect(p.reviews()[0].prompt).toContain("-rows\n+more rows");
    expect(p.read("app.db")).toBe("more rows\n");
    await p.run("undo");
    expect(filesIn(p.dir)).toEqual(before);
  });

  test("what a writer installs goes on to later tasks and checks, after a resume too, and never lands", async () => {
    const install =
      "mkdir node_modules/new; echo new > node_modules/new/index.js; rm -r dist; echo 2 > package-lock.json";
    const check = { run: "cat node_modules/new/index.js node_modules/dep/index.js" };
    const tasks = [
      executor("add"),
      { id: "go", needs: "add", specialist: "approval" },
      executor("use", { needs: "go" }),
    ];
    const p = await staffed({ tasks, check }, { add: [shell(install)], use: [shell(`${check.run}; echo b > a.txt`)] });
    await p.run("run spec.yaml");
    const { code, stderr } = await p.run("resume --approve go");
    expect(code).toBe(0);
    expect(p.results("use")).toEqual(["Exit code 0\nnew\ndep"]);
    expect(p.has("node_modules/new")).toBe(false);
    expect(p.has("dist/old.js")).toBe(true);
    expect(stderr).toContain("install the dependencies");
  });

  test("what a `run` task does after a writer lands, ignored files too, and is seen by later tasks", async () => {
    const tasks = [
      executor("work"),
      { id: "build", needs: "work", run: "rm -r dist app.db; mkdir dist empty; cp a.txt dist/a.js" },
      { id: "look", needs: "build", run: "ls . dist" },
    ];
    const p = await staffed({ tasks }, { work: [shell("echo b > a.txt; echo patched > node_modules/dep/index.js")] });
    const before = filesIn(p.dir);
    const result = await p.json("run spec.yaml");
    expect(result.output).toBe(".:\na.txt\ndist\nempty\nnode_modules\nspec.yaml\n\ndist:\na.js");
    expect(result.changes.files).toEqual(["a.txt", "app.db", "dist/a.js", "dist/old.js"]);
    expect(p.read("dist/a.js")).toBe("b\n");
    expect(p.has("empty")).toBe(true);
    expect(p.reviews()[0].prompt).toMatch(/not quoted: dist\/a.js \(added\), dist\/old.js \(deleted\)/);
    await p.run("undo");
    expect(filesIn(p.dir)).toEqual(before);
  });

  test("large untracked files are not stored, and can still be listed, moved and changed", async () => {
    const big = Object.fromEntries([0, 1, 2, 3].map((index) => [`data/${index}.bin`, Buffer.alloc(9e6, index)]));
    const turns = [call("glob", { pattern: "data/*" }), shell("mv data/0.bin moved.bin; echo x >> data/1.bin")];
    const p = await staffed({ tasks: [executor("work")] }, { work: turns });
    p.write(big);
    expect((await p.json("run spec.yaml")).changes.files).toEqual(["data/0.bin", "data/1.bin", "moved.bin"]);
    expect(p.results("work")[0].split("\n")).toHaveLength(4);
    expect(fs.readdirSync(p.path("data"))).toEqual(["1.bin", "2.bin", "3.bin"]);
    expect(p.reviews()[0].prompt).toContain("rename to moved.bin");
    const stored = git(
      p.dir,
      `--git-dir ${p.journal().replace("events.jsonl", "git")} cat-file --batch-check`,
      `${git(p.dir, "hash-object data/2.bin")}`,
    );
    expect(stored).toContain("missing");
  });

  test("a folder of large untracked files that a writer moves is not said to stay behind", async () => {
    const p = await staffed({ tasks: [executor("work")] }, { work: [shell("mv data moved")] });
    p.write(Object.fromEntries([0, 1, 2, 3].map((index) => [`data/${index}.bin`, Buffer.alloc(9e6, index)])));
    const { code, stderr } = await p.run("run spec.yaml");
    expect(code).toBe(0);
    expect(fs.readdirSync(p.path("moved"))).toHaveLength(4);
    expect(stderr).not.toContain("in its checkout");
  });
});

describe.skipIf(!bwrap)("a checkout", () => {
  test("keeps the user's edits out of the diff, the review and the undo", async () => {
    const edits = () => p.write({ "mine.js": "edited\n", "draft.md": "draft\n" });
    const p = await team(
      { tasks: [executor("work")] },
      { work: [shell("echo b > a.txt"), edits] },
      { "a.txt": "a\n", "mine.js": "mine\n" },
    );
    expect((await p.json("run spec.yaml")).changes.files).toEqual(["a.txt"]);
    expect(p.reviews()[0].prompt).not.toMatch(/mine\.js|draft/);
    expect((await p.run("undo")).code).toBe(0);
    expect(filesIn(p.dir)).toMatchObject({ "a.txt": "a\n", "mine.js": "edited\n", "draft.md": "draft\n" });
  });

  test("has the user's uncommitted work, and leaves their index, stash and branches alone", async () => {
    const p = await team(
      { tasks: [executor("work")] },
      {
        work: [
          shell(
            "cat a.txt new.txt; git mv a.txt b.txt; git stash -q; git stash pop -q; git checkout -qb mine; git commit -qam x",
          ),
        ],
      },
      { "a.txt": "a\n" },
    );
    p.write({ "a.txt": "staged\n", "new.txt": "untracked\n" });
    git(p.dir, "add a.txt");
    const before = filesIn(p.path(".git"));
    expect((await p.json("run spec.yaml")).changes.files).toEqual(["a.txt", "b.txt"]);
    expect(p.results("work")[0]).toContain("staged\nuntracked");
    expect(filesIn(p.path(".git"))).toEqual(before);
  });

  test("has no credentials or hooks of the user's, and its own never run outside it", async () => {
    const plant = `git remote -v; cat .git/config; ls .git/hooks; git config core.fsmonitor "touch $PWD/ran"; git config filter.x.clean "touch $PWD/ran"; echo '* filter=x' > .gitattributes`;
    const p = await team({ tasks: [executor("work")] }, { work: [shell(plant)] });
    git(p.dir, "remote add origin https://user:hush@example.com/repo");
    p.write({ ".git/hooks/pre-commit": "exit 1" });
    expect((await p.run("run spec.yaml")).code).toBe(0);
    expect(p.results("work")[0]).not.toMatch(/hush|pre-commit/);
    expect(p.has("ran")).toBe(false);
  });

  test("has uncommitted .env files empty and drops changes to them; a committed one is as it was committed", async () => {
    const p = await team(
      { tasks: [executor("work")] },
      { work: [shell("cat .env sub/.env.local .env.production; echo x | tee .env .env.new a.txt")] },
      { ".env.production": "MODE=live\n" },
    );
    p.write({ ".env": "hush", "sub/.env.local": "hush", ".env.production": "MODE=live\nKEY=hush\n" });
    expect((await p.json("run spec.yaml")).changes.files).toEqual(["a.txt"]);
    expect(p.results("work")).toEqual(["Exit code 0\nMODE=live\nx"]);
    expect(p.read(".env")).toBe("hush");
  });

  test.each([
    ["spec.yaml", "echo 'x-a: 1' >> spec.yaml"],
    ["sub/wavework.config.js", "mkdir sub; touch sub/wavework.config.js"],
    ["package.json", `echo '{"wavework": {}}' > package.json`],
    ["package.json", "ln -sf later package.json"],
    [".wavework/note", "mkdir .wavework; touch .wavework/note"],
  ])("leaves out a change to %s, and the attempt fails: %s", async (path, command) => {
    const turns = ({ prompt }) =>
      prompt.includes("answer was not accepted") ? [] : [shell(`${command}; echo b > a.txt`)];
    const p = await team({ tasks: [executor("work")] }, { work: turns }, { "package.json": "{}" });
    expect((await p.json("run spec.yaml")).changes.files).toEqual(["a.txt"]);
    expect(p.attempts("work")[1].prompt).toContain(`it changed ${path}, which is protected`);
  });

  test("keeps what a writer has newly ignored, or what ignores itself", async () => {
    const turns = [shell("mkdir venv; touch venv/lib.py .tool/new"), write(".gitignore", "venv\n")];
    const p = await team({ tasks: [executor("work")] }, { work: turns }, { ".tool/.gitignore": "*", ".tool/old": "" });
    expect((await p.json("run spec.yaml")).changes.files).toEqual([".gitignore"]);
  });

  test("is each writer's own: neither sees the other's files", async () => {
    const both = [latch(), latch()];
    const turns = (own) => [
      shell(`touch ${own}.tmp`),
      () => {
        both[own].open();
        return both[1 - own].opened.then(() => shell("ls *.tmp; rm *.tmp"));
      },
    ];
    const p = await team({ tasks: [executor("w0"), executor("w1")] }, { w0: turns(0), w1: turns(1) });
    expect((await p.run("run spec.yaml")).code).toBe(0);
    expect(p.results("w0")[1]).toBe("Exit code 0\n0.tmp");
    expect(p.results("w1")[1]).toBe("Exit code 0\n1.tmp");
  });

  test.each([
    ["a file of the same size", "sed -i s/Wavework/Somebody/ .git/config"],
    ["a file more", "touch .git/hooks/pre-commit"],
    ["other rights", "chmod +x .git/config"],
  ])("the next task's .git has nothing of the last one's: %s", async (_, spoil) => {
    const look = shell("cat .git/config; find .git -printf '%p %M\\n' | sort");
    const turns = { clean: [look], again: [look], spoil: [shell(spoil)], after: [look] };
    const tasks = Object.keys(turns).map((id, index, ids) => executor(id, { needs: ids.slice(index - 1, index) }));
    const p = await team({ tasks, limits: { concurrency: 1 } }, turns, IGNORED);
    await p.run("run spec.yaml");
    expect(p.results("clean")[0]).toMatch(/Wavework.*\.git\/hooks drwx/s);
    expect([p.results("again"), p.results("after")]).toEqual([p.results("clean"), p.results("clean")]);
  });

  test("is safe from a check that reads its own after it has ended", async () => {
    // The check goes on once the next writer, who has its folder by then, has made a file.
    const plugin = `let wake;
      const late = { description: "Reads late.", input: {}, async run(_, { exec, workspace }) {
        await exec("true");
        wake = () => workspace.exists("a.txt");
        return { pass: false };
      } };
      const poke = { description: "Pokes.", readOnly: true, input: { type: "object" }, run: async () => String(await wake()) };
      export default { apiVersion: 1, name: "late", checks: { late }, tools: { poke } };`;
    const spec = {
      plugins: ["./late.mjs"],
      specialists: { poker: { tools: ["write", "poke"] } },
      tasks: [
        executor("first", { check: { late: true }, retries: 0, allow_failure: true }),
        executor("second", { needs: "first", specialist: "poker" }),
      ],
    };
    const turns = {
      first: [write("a.txt", "b\n")],
      second: [write("mine", "x"), call("poke", {}), call("write", { path: "more", content: "y" })],
    };
    const p = await team(spec, turns, { ...IGNORED, "late.mjs": plugin });
    expect((await p.json("run spec.yaml")).changes.files).toEqual(["mine", "more"]);
    expect(p.results("second")[1]).toBe("true");
  });

  test("is kept by a retry, without what a plugin's check has written there by itself", async () => {
    const plugin = `import { appendFileSync } from "node:fs";
      const scribble = { description: "Scribbles.", input: {}, async run(_, { workspace }) {
        appendFileSync(workspace.root + "/a.txt", "scribble\\n");
        return { pass: await workspace.exists("ok") };
      } };
      export default { apiVersion: 1, name: "scribble", checks: { scribble } };`;
    const turns = ({ prompt }) =>
      prompt.includes("answer was not accepted") ? [write("ok", "")] : [edit("a.txt", "a", "b")];
    const spec = { plugins: ["./scribble.mjs"], tasks: [executor("work", { check: { scribble: true } })] };
    const p = await team(spec, { work: turns }, { ...IGNORED, "scribble.mjs": plugin });
    expect((await p.run("run spec.yaml")).code).toBe(0);
    expect(p.read("a.txt")).toBe("b\n");
  });

  test("has all that a plugin's tool writes straight into `workspace.root`", async () => {
    const plugin = `import { renameSync, writeFileSync } from "node:fs";
      const direct = { description: "Writes.", input: { type: "object" }, run(_, { workspace: { root } }) {
        renameSync(root + "/a.txt", root + "/b.txt");
        writeFileSync(root + "/c.txt", "c");
        return "ok";
      } };
      export default { apiVersion: 1, name: "direct", tools: { direct } };`;
    const spec = {
      plugins: ["./direct.mjs"],
      specialists: { mover: { tools: ["write", "direct"] } },
      tasks: [executor("work", { specialist: "mover" })],
    };
    const p = await team(
      spec,
      { work: [write("d.txt", "d"), call("direct", {})] },
      { ...IGNORED, "direct.mjs": plugin },
    );
    expect((await p.json("run spec.yaml")).changes.files).toEqual(["a.txt", "b.txt", "c.txt", "d.txt"]);
  });

  test("is kept by a retry, without what a check has made", async () => {
    const turns = ({ prompt }) =>
      prompt.includes("answer was not accepted")
        ? [shell("cat a.txt dist/built; ls; touch ok")]
        : [shell("echo b > a.txt; echo built > dist/built")];
    const tasks = [executor("work", { check: { run: "touch junk; echo c > a.txt; test -e ok" } })];
    const p = await team({ tasks }, { work: turns }, IGNORED);
    expect((await p.json("run spec.yaml")).changes.files).toEqual(["a.txt", "ok"]);
    expect(p.results("work")[0]).toBe("Exit code 0\nb\nbuilt\na.txt\napp.db\ndist\nnode_modules\nspec.yaml");
    expect(p.read("a.txt")).toBe("b\n");
  });

  test("runs `setup` before its first command and after a lock file changes, and none of that lands", async () => {
    const setup = "mkdir -p deps; cat package-lock.json >> deps/installed; echo touched >> a.txt";
    const turns = [shell("cat deps/installed"), shell("echo 2 > package-lock.json"), shell("cat deps/installed a.txt")];
    const tasks = [executor("work"), { id: "test", needs: "work", run: "cat deps/installed; touch deps/cache" }];
    const p = await team({ setup, tasks }, { work: turns }, { "package-lock.json": "1\n", "a.txt": "a\n" });
    const result = await p.json("run spec.yaml");
    expect(p.results("work")).toEqual(["Exit code 0\n1", "Exit code 0", "Exit code 0\n1\n2\na"]);
    expect(result.output).toBe("2");
    expect(result.changes.files).toEqual(["package-lock.json"]);
  });

  test("says why `setup` failed", async () => {
    const p = await team({
      setup: "echo no registry >&2; exit 7",
      tasks: [executor("work"), { needs: "work", run: "true" }],
    });
    expect((await p.json("run spec.yaml")).reason).toMatch(/setup failed with exit code 7: no registry.*network: true/);
  });

  test("shows readers and later writers the merged changes and the saved files, and the workspace neither yet", async () => {
    const tasks = [
      executor("work", { save: "notes/saved.md" }),
      { id: "look", needs: "work", specialist: "researcher", prompt: "Do <look>." },
      { id: "each", needs: "work", for_each: { files: "*.txt" }, run: ["echo", "{item.text}"] },
    ];
    let meanwhile = "";
    const look = [
      call("read", { path: "new.txt" }),
      call("read", { path: "notes/saved.md" }),
      () => {
        meanwhile = Object.keys(filesIn(p.dir)).join();
      },
    ];
    const p = await team({ tasks }, { work: [write("new.txt", "new")], look });
    const result = await p.json("run spec.yaml");
    expect(p.results("look")).toEqual(["1\tnew", "1\tDone."]);
    expect(result.tasks.each.output).toEqual(["new"]);
    expect(meanwhile).toBe("notes/saved.md,spec.yaml");
    expect(result.changes.files).toEqual(["new.txt"]);
  });
});

describe.skipIf(!bwrap)("a `run` task", () => {
  test("works in the workspace unless it is deeper than a writer, however waves are split", async () => {
    const tasks = [
      executor("work"),
      { id: "beside", run: "test -d .wavework; echo made > made.txt" },
      { id: "deeper", needs: "beside", run: "test ! -d .wavework; cat made.txt new.txt" },
    ];
    const p = await team(
      { tasks, limits: { wave_size: 1 }, output: "{tasks.deeper.output}" },
      { work: [write("new.txt", "new")] },
    );
    const result = await p.json("run spec.yaml");
    expect(result.output).toBe("made\nnew");
    expect(result.changes.files).toEqual(["new.txt"]);
  });

  test("fails if it leaves something in the private home, and loses nothing", async () => {
    const run = "mkdir -p ~/.cache/tool ~/archive; mv a.txt ~/archive";
    const p = await team({ tasks: [executor("work"), { id: "keep", needs: "work", run }] }, {}, { "a.txt": "a\n" });
    expect((await p.json("run spec.yaml")).reason).toContain("left ~/archive in the sandbox's private home");
    expect(p.read("a.txt")).toBe("a\n");
  });
});

test.skipIf(!bwrap)(
  "a change that keeps a file's size, in the second in which it was last read, is not lost",
  async () => {
    const startOfSecond = `${process.execPath} -e "setTimeout(() => {}, 1020 - Date.now() % 1000)"`;
    const work = [shell(`${startOfSecond}; echo 1 > a; touch b`), shell("echo 2 > a; rm b; sleep 1.1")];
    const p = await team({ tasks: [executor("work")] }, { work });
    await p.run("run spec.yaml");
    expect(p.read("a")).toBe("2\n");
  },
);
