import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { relative } from "node:path";
import { describe, expect, test } from "vitest";
import { branchNameFault } from "../../packages/core/src/spec/branch-name.ts";
import { bwrap, edit, executor, filesIn, shell, team, write } from "../checkouts/support.ts";
import { approval, call, objection } from "../support/answers.ts";
import { project } from "../support/project.ts";
import { seeded } from "../support/seeded.ts";
import { commitAll, git } from "../support/workspace.ts";

const FILES = { "a.txt": "one\ntwo\nthree\n", ".gitignore": "deps/\nbuilt/\n.env\n", "deps/lib.txt": "lib" };
const COMMIT =
  "echo v > version && git add version && git -c user.name=T -c user.email=t@example.com commit -qm version";
const ONE = { work: [edit("a.txt", "one", "1")] };
const onBranch = (more = {}) => ({ branch: "fix/1", tasks: [executor("work")], ...more });
const outside = (run, more = {}) => ({ run, sandbox: false, ...more });
const subjects = (p, branch = "fix/1") => git(p.dir, `log --reverse --format=%s HEAD..${branch}`).trim().split("\n");
const branches = (p) => git(p.dir, "for-each-ref --format=%(refname:short) refs/heads/fix refs/heads/other").trim();
const repositoryState = (p) => [
  filesIn(p.dir),
  ...["ls-files -s", "rev-parse HEAD", "worktree list"].map((args) => git(p.dir, args)),
];

describe.skipIf(!bwrap)("a branch", () => {
  test("gets a commit for each task, from HEAD, and the working files are neither used nor touched", async () => {
    const spec = {
      inputs: { n: {} },
      branch: "fix/{inputs.n}",
      tasks: [
        { id: "look", specialist: "researcher", prompt: "Do <look>." },
        executor("work", { needs: "look" }),
        executor("more", { needs: "look", for_each: ["x", "y"], prompt: "Do <{item}>." }),
      ],
      check: {
        run: 'test ! -e draft.txt && ! grep mine a.txt && test -e deps/lib.txt && test -z "$(git log --oneline | sed 1d)"',
      },
    };
    const turns = { ...ONE, look: [call("read", { path: "a.txt" })], x: [write("x", "x")], y: [write("y", "y")] };
    const p = await team(spec, turns, FILES);
    git(p.dir, "config user.name Someone");
    git(p.dir, "config user.email someone@example.com");
    p.write({ "a.txt": "mine\n", "draft.txt": "draft" });
    git(p.dir, "add draft.txt");
    const before = repositoryState(p);

    const result = await p.json("run spec.yaml -i n=1");
    expect(result).toMatchObject({ code: 0, changes: { files: ["a.txt", "x", "y"], landed: true, branch: "fix/1" } });
    expect(result.stderr).toContain("on the branch fix/1");
    expect(p.results("look")[0]).toContain("three");
    expect(repositoryState(p)).toEqual(before);
    expect(subjects(p)).toEqual(["work: Do <work>", "more: 2 items"]);
    expect(git(p.dir, "diff --name-only HEAD fix/1~1")).toBe("a.txt\n");
    expect(git(p.dir, "show fix/1:a.txt")).toBe("1\ntwo\nthree\n");
    expect(git(p.dir, "log -1 --format=%an,%ce fix/1")).toBe("Someone,someone@example.com\n");
    expect(() => git(p.dir, "fsck --strict")).not.toThrow();

    const calls = p.requests.length;
    expect(await p.json("resume")).toMatchObject({ code: 0, changes: { branch: "fix/1" } });
    expect([p.requests.length, subjects(p).length]).toEqual([calls, 2]);
  });

  test("keeps the rest of the repository, and its submodules, when the workspace is a subfolder", async () => {
    const p = await team(onBranch(), ONE, { "top.txt": "top", "app/a.txt": "one\n" });
    git(p.dir, `update-index --add --cacheinfo 160000,${"1".repeat(40)},app/sub`);
    git(p.dir, "commit -qm submodule");
    expect((await p.run("run spec.yaml --workspace app")).code).toBe(0);
    expect(git(p.dir, "diff --name-only HEAD fix/1")).toBe("app/a.txt\n");
    p.write({ "top.txt": "edited" });
    expect((await p.run("run spec.yaml --workspace app --branch other")).stderr).toContain(
      "outside the workspace, which the branch would lack: top.txt",
    );
  });

  test("keeps a submodule that is not checked out, though a writer puts a file there", async () => {
    const p = await team(onBranch(), { work: [...ONE.work, shell("mkdir -p sub; echo x > sub/x")] }, FILES);
    git(p.dir, `update-index --add --cacheinfo 160000,${"1".repeat(40)},sub`);
    git(p.dir, "commit -qm submodule");
    await p.run("run spec.yaml");
    expect(git(p.dir, "diff --name-only HEAD fix/1")).toBe("a.txt\n");
  });

  const ROT = '[filter "rot"]\nclean = tr a-z n-za-m\nsmudge = tr a-z n-za-m\nrequired = true\n';

  test("refuses to commit an edit to a file that the run saw only as its filter stores it", async () => {
    const files = { ".gitattributes": "secret filter=rot\n", secret: "byq\n" };
    const p = await team(onBranch(), { work: [shell("echo more >> secret")] }, files);
    fs.appendFileSync(p.path(".git/config"), ROT);
    expect(await p.json("run spec.yaml")).toMatchObject({ code: 3, reason: expect.stringContaining("would spoil it") });
    expect(branches(p)).toBe("");
  });

  test("stores new content through the user's filters and line ends, and a moved file as it was", async () => {
    const turns = {
      work: [
        write("secret/new", "plain"),
        shell("mv secret/old secret/moved; mv open secret/shut; printf 'x\\r\\n' > a.bat; chmod +x a.bat"),
      ],
    };
    const p = await team(onBranch(), turns, {
      ".gitattributes": "secret/* filter=rot\n*.bat text eol=crlf\n",
      "secret/old": "byq",
      open: "key",
    });
    fs.appendFileSync(p.path(".git/config"), ROT);
    expect((await p.run("run spec.yaml")).code).toBe(0);
    expect(["secret/new", "secret/moved", "a.bat"].map((path) => git(p.dir, `cat-file blob fix/1:${path}`))).toEqual([
      "cynva",
      "byq",
      "x\n",
    ]);
    expect(git(p.dir, "cat-file blob fix/1:secret/shut")).toBe("xrl");
    expect(git(p.dir, "ls-tree fix/1 a.bat")).toMatch(/^100755/);
  });

  test("names what is in the workspace and not on it", async () => {
    const tasks = [{ id: "early", run: "echo x > early.txt", save: "saved.txt" }, executor("work", { needs: "early" })];
    const p = await team(onBranch({ tasks }), ONE, FILES);
    p.write({ "draft.txt": "" });
    expect((await p.json("run spec.yaml")).notices.join("\n")).toMatch(
      /uncommitted draft.txt.*changes to early.txt are there.*doesn't have saved.txt/s,
    );
  });

  test("that has been merged and deleted leaves its run done", async () => {
    const p = await team(onBranch(), ONE, FILES);
    await p.run("run spec.yaml");
    for (const args of ["merge -q fix/1", "branch -qd fix/1"]) git(p.dir, args);
    expect([(await p.run("resume")).code, branches(p)]).toEqual([0, ""]);
  });

  test("never gets an ignored file of the user's, a build, or a file that a fix took out", async () => {
    const spec = onBranch({
      tasks: [executor("work"), { needs: "work", run: "mkdir -p built && echo b > built/out && echo c > c.txt" }],
    });
    const turns = {
      work: [edit("deps/lib.txt", "lib", "patched"), write("junk.txt", "junk"), write("b.txt", "b")],
      fix: [shell("rm junk.txt; echo bb > b.txt")],
      review: [objection("remove junk.txt")],
    };
    const p = await team(spec, turns, FILES);
    expect((await p.json("run spec.yaml")).changes.files).toEqual(["b.txt", "c.txt"]);
    expect(p.results("work")[0]).toContain("cannot land on this run's branch");
    expect(git(p.dir, "log --format= --name-only HEAD..fix/1").split("\n").sort().join(" ").trim()).toBe(
      "b.txt b.txt c.txt",
    );
  });

  test("has a model's report in its commit as plain text, with no secret", async () => {
    const key = "sk-proj-0123456789abcdefghijklmnop";
    const report = `$(touch pwned) \0\u001b[31m [skip ci]\nFixes #12 with ${key}\n\nCo-authored-by: A <a@example.com>`;
    const p = await team(onBranch(), { work: [...ONE.work, report] }, FILES, { env: { OPENAI_API_KEY: key } });
    expect((await p.run("run spec.yaml")).code).toBe(0);
    const message = git(p.dir, "log -1 --format=%B fix/1");
    expect(message).toContain("$(touch pwned)");
    for (const harmful of ["\u001b", "[skip ci]", "Fixes #12", key]) expect(message).not.toContain(harmful);
    expect(git(p.dir, "log -1 --format=%(trailers:keyonly) fix/1").trim()).toBe("Wavework-Run");
    expect(message).toContain("    Co-authored-by");
  });

  test("is not made by a run that is rejected or changes nothing; apply makes it, and undo deletes it", async () => {
    const idle = await team(onBranch(), {}, FILES);
    expect(await idle.json("run spec.yaml")).toMatchObject({ code: 0, changes: { branch: null } });
    expect(branches(idle)).toBe("");

    const p = await team(onBranch({ limits: { fixes: 0 } }), { ...ONE, review: [objection("no")] }, FILES);
    expect(await p.json("run spec.yaml")).toMatchObject({ code: 1, changes: { landed: false, branch: null } });
    expect(branches(p)).toBe("");
    expect((await p.run("apply")).stderr).toMatch(/to the branch fix\/1.*not reviewed/s);
    expect(git(p.dir, "show fix/1:a.txt")).toContain("1\n");
    expect((await p.run("undo")).stderr).toContain("Deleted the branch fix/1");
    expect([branches(p), p.read("a.txt")]).toEqual(["", FILES["a.txt"]]);
    expect(await p.json("resume")).toMatchObject({ code: 1, changes: { branch: null } });
    expect((await p.run("apply")).code).toBe(0);
    expect(subjects(p)).toHaveLength(1);
  });

  test("stays if the user has it checked out, or has committed to it", async () => {
    const p = await team(onBranch(), ONE, FILES);
    await p.run("run spec.yaml");
    git(p.dir, "switch -q fix/1");
    expect(await p.run("undo")).toMatchObject({ code: 1, stderr: expect.stringContaining("is checked out") });
    git(p.dir, "commit -q --allow-empty -m mine");
    git(p.dir, "switch -q -");
    expect(await p.run("undo")).toMatchObject({ code: 1, stderr: expect.stringContaining("has been changed") });
    expect(subjects(p)).toHaveLength(2);
  });

  test("that undo deletes leaves the working files alone, and apply doesn't take its name back", async () => {
    const p = await team(onBranch(), ONE, FILES);
    await p.run("run spec.yaml");
    git(p.dir, "merge -q fix/1");
    expect([(await p.run("undo")).code, branches(p), p.read("a.txt")]).toEqual([0, "", "1\ntwo\nthree\n"]);
    git(p.dir, "branch fix/1 HEAD~1");
    expect(await p.run("apply")).toMatchObject({ code: 1, stderr: expect.stringContaining("fix/1 is in the way") });
    expect(git(p.dir, "log --format=%s fix/1")).toBe("first\n");
  });

  test("keeps a commit that someone adds between two landings", async () => {
    const meanwhile = () => {
      git(p.dir, `update-ref refs/heads/fix/1 ${git(p.dir, "commit-tree -p fix/1 -m mine fix/1^{tree}").trim()}`);
      return approval;
    };
    const tasks = [
      executor("work"),
      outside("true", { id: "first", needs: "work" }),
      executor("more", { needs: "first" }),
    ];
    const p = await team(
      onBranch({ tasks }),
      { ...ONE, more: [write("b", "b")], review: [approval, meanwhile] },
      FILES,
    );
    expect(await p.json("run spec.yaml")).toMatchObject({
      code: 3,
      reason: expect.stringContaining("has been changed"),
    });
    expect(subjects(p)).toEqual(["work: Do <work>", "mine"]);
    expect((await p.run("resume")).code).toBe(0);
    expect(subjects(p)).toEqual(["work: Do <work>", "mine", "more: Do <more>"]);
  });

  test("that someone makes meanwhile is left alone, and a resume can take another name", async () => {
    const meanwhile = () => {
      git(p.dir, "branch fix/1");
      return approval;
    };
    const p = await team(onBranch(), { ...ONE, review: [meanwhile] }, FILES);
    expect(await p.json("run spec.yaml")).toMatchObject({
      code: 3,
      reason: expect.stringContaining("has been made since"),
    });
    expect((await p.run("resume")).code).toBe(2);
    expect(await p.json("resume --branch other")).toMatchObject({ code: 0, changes: { branch: "other" } });
    expect([subjects(p), subjects(p, "other"), p.reviews().length]).toEqual([[""], ["work: Do <work>"], 1]);
    expect((await p.run("resume --branch third")).stderr).toContain("this run lands on the branch other");
  });

  test("starts where the run did, though the user has switched branches before a resume", async () => {
    const p = await team(onBranch({ check: { run: "test -e fixed" }, limits: { fixes: 0 } }), ONE, FILES);
    expect((await p.run("run spec.yaml")).code).toBe(1);
    for (const [file, then] of [
      ["fixed", "switch -qc private"],
      ["private", "status"],
    ]) {
      p.write({ [file]: "x" });
      for (const args of [`add ${file}`, `commit -qm ${file}`, then]) git(p.dir, args);
    }
    expect((await p.run("resume")).code).toBe(0);
    expect(git(p.dir, "log --format=%s fix/1")).toBe("work: Do <work>\nfixed\nfirst\n");
  });

  test("is made once if the run is killed just after making it", async () => {
    const p = await team(onBranch(), ONE, FILES);
    await p.run("run spec.yaml");
    const tip = git(p.dir, "rev-parse fix/1");
    const lines = p.read(p.journal()).split("\n");
    const end = lines.findIndex((line) => line.includes('"landed"'));
    p.write({ [p.journal()]: `${lines.slice(0, end).join("\n")}\n` });
    expect(await p.json("resume")).toMatchObject({ code: 0, changes: { landed: true, branch: "fix/1" } });
    expect(git(p.dir, "rev-parse fix/1")).toBe(tip);
  });
});

describe.skipIf(!bwrap)("an unsandboxed command, with a branch", () => {
  test("runs in a worktree of it, with the user's remotes and copies of the ignored files", async () => {
    const remote = project();
    git(remote.dir, "init -q --bare");
    const spec = onBranch({
      tasks: [executor("work"), { needs: "work", run: "mkdir -p built && echo b > built/out", save: "saved.txt" }],
      then: [
        outside(
          "git push -q origin HEAD; git branch --show-current; cat a.txt deps/lib.txt built/out .env saved.txt; echo x > deps/lib.txt; echo x > new.txt",
          { id: "push" },
        ),
        outside("cat new.txt", { id: "again" }),
      ],
    });
    const p = await team(spec, ONE, { ...FILES, ".env": "A=1\n" });
    git(p.dir, `remote add origin ${remote.dir}`);
    const { code, tasks, notices, run } = await p.json("run spec.yaml");
    expect(code).toBe(0);
    expect([tasks.push.output, tasks.again.output]).toEqual(["fix/1\n1\ntwo\nthree\nlibb\nA=1", "x"]);
    expect(git(remote.dir, "show fix/1:a.txt")).toContain("1\n");
    expect([p.read("deps/lib.txt"), p.has("new.txt"), p.has("built")]).toEqual(["lib", false, false]);
    expect(notices.join()).toContain("left changes to new.txt uncommitted");
    expect(p.read(`.wavework/runs/${run}/left-in-worktree/new.txt`)).toBe("x\n");
    expect(git(p.dir, "worktree list").trim().split("\n")).toHaveLength(1);
  });

  test("reaches remotes whose paths are relative, and leaves the user's settings as they are", async () => {
    const [fetched, pushed] = [project(), project()];
    for (const { dir } of [fetched, pushed]) git(dir, "init -q --bare");
    const env = { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "my.word", GIT_CONFIG_VALUE_0: "kept" };
    const run = "git push -q origin HEAD && git fetch -q origin && git config my.word && git remote get-url far";
    const p = await team(onBranch({ then: [outside(run, { id: "push", env })] }), ONE, FILES);
    git(p.dir, `remote add origin ${relative(p.dir, fetched.dir)}`);
    git(p.dir, `remote set-url --push origin ${relative(p.dir, pushed.dir)}`);
    git(p.dir, "remote add near git");
    git(p.dir, "remote add far git@example.com:o.git");
    const settings = p.read(".git/config");
    expect(await p.json("run spec.yaml")).toMatchObject({
      code: 0,
      tasks: { push: { output: "kept\ngit@example.com:o.git" } },
    });
    expect(git(pushed.dir, "show fix/1:a.txt")).toContain("1\n");
    expect(p.read(".git/config")).toBe(settings);
  });

  test("reaches a remote whose address is the user's own short name, though that looks like a path", async () => {
    const remote = project();
    git(remote.dir, "init -q --bare r.git");
    const p = await team(onBranch({ then: [outside("git push -q origin HEAD")] }), ONE, FILES);
    git(p.dir, `config url.${remote.dir}/.insteadOf work/`);
    git(p.dir, "remote add origin work/r.git");
    expect(await p.json("run spec.yaml")).toMatchObject({ code: 0 });
    expect(git(remote.path("r.git"), "show fix/1:a.txt")).toContain("1\n");
  });

  test("gets the user's own ignored files, and not those of a writer's install, which nobody has reviewed", async () => {
    const work = [shell("echo {} > package-lock.json; echo patched > deps/lib.txt; mkdir built; touch built/hook")];
    const then = [
      { id: "inside", run: "cat deps/lib.txt" },
      outside("cat deps/lib.txt; test ! -e built", { id: "out" }),
    ];
    const p = await team(onBranch({ then }), { work }, FILES);
    const { code, tasks } = await p.json("run spec.yaml");
    expect([code, tasks.inside.output, tasks.out.output]).toEqual([0, "patched", "lib"]);
  });

  test("cannot commit a file that the workspace ignores and the branch doesn't", async () => {
    const commit = "git add -A && git -c user.name=T -c user.email=t@example.com commit -q --allow-empty -m all";
    const turns = { work: [edit(".gitignore", ".env\n", "")] };
    const p = await team(onBranch({ then: [outside(`cat deps/lib.txt; ${commit}`)] }), turns, FILES);
    p.write({ ".gitignore": `${FILES[".gitignore"]}keys/\n`, "keys/private.pem": "private", ".env": "A=1\n" });
    const { code, notices } = await p.json("run spec.yaml");
    expect([code, git(p.dir, "diff --name-only HEAD fix/1")]).toEqual([0, ".gitignore\n"]);
    expect(notices.join()).toContain("the branch doesn't ignore .env, keys");
    expect(p.read("keys/private.pem")).toBe("private");
  });

  test("sets off none of the user's hooks, and leaves their own worktrees alone", async () => {
    const p = await team(onBranch({ then: [outside("true")] }), ONE, FILES);
    const own = project();
    git(p.dir, `worktree add -q --detach ${own.path("tree")}`);
    own.write({ "tree/draft.txt": "draft" });
    for (const hook of ["post-checkout", "reference-transaction"]) {
      p.write({ [`.git/hooks/${hook}`]: `#!/bin/sh\ntouch ${own.path(hook)}\n` });
      fs.chmodSync(p.path(`.git/hooks/${hook}`), 0o755);
    }
    expect((await p.run("run spec.yaml")).code).toBe(0);
    expect([fs.readdirSync(own.dir), own.read("tree/draft.txt")]).toEqual([["tree"], "draft"]);
  });

  test("leaves no .env file in the run's folder", async () => {
    const p = await team(onBranch({ then: [outside("echo A=1 | tee .env .env.local new.txt")] }), ONE, FILES);
    const { run } = await p.json("run spec.yaml");
    expect(fs.readdirSync(p.path(`.wavework/runs/${run}/left-in-worktree`))).toEqual(["new.txt"]);
  });

  test("doesn't put what it left through a link that a later writer has committed", async () => {
    const tasks = [
      executor("work"),
      outside("mkdir out; echo left > out/b.txt", { id: "first", needs: "work" }),
      executor("more", { needs: "first" }),
      outside("cat src/b.txt", { id: "second", needs: "more" }),
    ];
    const turns = { ...ONE, more: [shell("ln -s src out")] };
    const p = await team(onBranch({ tasks }), turns, { ...FILES, "src/b.txt": "committed" });
    expect(await p.json("run spec.yaml")).toMatchObject({ code: 0, output: "committed" });
  });

  test("keeps what it left of a file that a later writer has committed", async () => {
    const tasks = [
      executor("work"),
      outside("echo left >> a.txt", { id: "first", needs: "work" }),
      executor("more", { needs: "first" }),
      outside("true", { id: "second", needs: "more" }),
    ];
    const p = await team(onBranch({ tasks }), { ...ONE, more: [shell("echo more >> a.txt")] }, FILES);
    const { notices } = await p.json("run spec.yaml");
    expect(p.read(`${/has moved to (\S+)/.exec(notices.join(" "))[1]}/a.txt`)).toContain("left");
  });

  test("finds no branch if nothing has changed, and makes one only by committing", async () => {
    const idle = await team(onBranch({ then: [outside("git branch --show-current")] }), {}, FILES);
    expect(await idle.json("run spec.yaml")).toMatchObject({
      code: 0,
      changes: { branch: null },
      stderr: expect.stringContaining("no branch was made"),
    });
    expect(branches(idle)).toBe("");
    const p = await team(onBranch({ then: [outside(COMMIT)] }), {}, FILES);
    expect((await p.json("run spec.yaml")).changes.branch).toBe("fix/1");
    expect(subjects(p)).toEqual(["version"]);
  });

  test("gets what an earlier session's command built and committed, in a fresh clone too", async () => {
    const build = `${COMMIT}; mkdir built; echo b > built/app; echo bumped >> a.txt`;
    const then = [
      outside(build),
      { id: "go", specialist: "approval" },
      outside("cat built/app version; tail -1 a.txt", { id: "release" }),
    ];
    const p = await team(onBranch({ then }), ONE, FILES);
    expect((await p.run("run spec.yaml")).code).toBe(3);
    const later = project({}, p.env);
    git(later.dir, `clone -q --depth 1 file://${p.dir} .`);
    fs.cpSync(p.path(".wavework"), later.path(".wavework"), { recursive: true });
    expect((await later.json("resume --approve go")).tasks.release.output).toBe("b\nv\nbumped");
  });

  test("makes the branch the new base, with its own commits", async () => {
    const tasks = [
      executor("work"),
      outside(COMMIT, { id: "bump", needs: "work" }),
      executor("next", { needs: "bump" }),
    ];
    const p = await team(
      onBranch({ tasks }),
      { ...ONE, next: [shell("git log -1 --format=%s; cp version copy")] },
      FILES,
    );
    expect((await p.run("run spec.yaml")).code).toBe(0);
    expect(p.results("next")[0]).toContain("\nversion");
    expect(subjects(p)).toEqual(["work: Do <work>", "version", "next: Do <next>"]);
    expect(p.reviews()[1].prompt).not.toContain("a/version");
  });

  test("is tried again in a fresh, shallow clone, which gets the branch from the run's folder", async () => {
    const p = await team(
      onBranch({ then: [outside('test -n "$GO" && cat a.txt', { env: { GO: { env: "GO" } } })] }),
      ONE,
      FILES,
    );
    expect((await p.runWith("run spec.yaml", { GO: "" })).code).toBe(1);
    const later = project({}, p.env);
    git(later.dir, `clone -q --depth 1 file://${p.dir} .`);
    fs.cpSync(p.path(".wavework"), later.path(".wavework"), { recursive: true });
    const calls = p.requests.length;
    expect(await later.json("resume", { env: { GO: "1" } })).toMatchObject({
      code: 0,
      tasks: { "then-1": { output: "1\ntwo\nthree" } },
    });
    expect(p.requests).toHaveLength(calls);
  });

  test("is not run in a clone that lacks the branch's start", async () => {
    const p = await team(onBranch({ then: [{ id: "go", specialist: "approval" }, outside("true")] }), ONE, FILES);
    await p.run("run spec.yaml");
    git(p.dir, "commit -q --allow-empty -m newer");
    const later = project({}, p.env);
    git(later.dir, `clone -q --depth 1 file://${p.dir} .`);
    fs.cpSync(p.path(".wavework"), later.path(".wavework"), { recursive: true });
    expect(await later.run("resume --approve go")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("cannot be made again here"),
    });
  });

  test("that commits leaves alone a branch of that name made meanwhile", async () => {
    const p = await team(onBranch({ then: [outside(`git branch fix/1 && ${COMMIT}`)] }), {}, FILES);
    const { code, changes, notices } = await p.json("run spec.yaml");
    expect([code, changes.branch, subjects(p)]).toEqual([0, null, [""]]);
    expect(git(p.dir, `log -1 --format=%s ${/is on (\S+)/.exec(notices.join(" "))[1]}`)).toBe("version\n");
  });

  test("that makes the branch itself has made the run's", async () => {
    const p = await team(onBranch({ then: [outside(`git switch -qc fix/1 && ${COMMIT}`)] }), {}, FILES);
    expect((await p.json("run spec.yaml")).changes.branch).toBe("fix/1");
  });

  test("of a check sees the branch, and not the working files", async () => {
    const plugin = `export default { name: "p", apiVersion: 1, checks: { outside: { description: "d", uses: ["commands"],
      run: async (_, { exec, workspace }) => ({ pass: (await exec("grep -x 1 a.txt", { sandbox: false })).code === 0 && (await workspace.read("a.txt")).startsWith("1") }) } } };`;
    const p = await team(onBranch({ plugins: ["./p.mjs"], check: { outside: null } }), ONE, {
      ...FILES,
      "p.mjs": plugin,
    });
    expect((await p.run("run spec.yaml")).code).toBe(0);
  });
});

describe.skipIf(!bwrap)("a branch is refused before anything is spent", () => {
  test.each([
    ["that exists", "fix/1", "exists already", (p) => git(p.dir, "branch fix/1")],
    ["under one that exists", "fix/1", "beside the branch fix", (p) => git(p.dir, "branch fix")],
    ["above one that exists", "fix", "beside the branch fix/1", (p) => git(p.dir, "branch fix/1")],
    [
      "that a remote has",
      "fix/1",
      "refs/remotes/origin/fix/1",
      (p) => git(p.dir, "update-ref refs/remotes/origin/fix/1 HEAD"),
    ],
    [
      "that would hide a remote's",
      "origin/x",
      "refs/remotes/origin/x",
      (p) => git(p.dir, "update-ref refs/remotes/origin/x HEAD"),
    ],
    ["that a tag has", "v1", "refs/tags/v1", (p) => git(p.dir, "tag v1")],
    ["that reads as a flag", "--force", "read as a flag"],
    ["that git would refuse", "a..b", "cannot be the branch's name"],
    ["with no repository", "b", "needs a git repository", (p) => fs.rmSync(p.path(".git"), { recursive: true })],
    [
      "with SHA-256",
      "b",
      "uses SHA-256",
      (p) => {
        fs.rmSync(p.path(".git"), { recursive: true });
        git(p.dir, "init -q --object-format=sha256");
        commitAll(p.dir);
      },
    ],
    ["with no commit", "b", "has no commit", (p) => git(p.dir, "update-ref -d HEAD")],
  ])("%s", async (_, name, message, prepare) => {
    const p = await team(onBranch({ inputs: { name: {} }, branch: "{inputs.name}" }), ONE, FILES);
    prepare?.(p);
    expect(await p.run(`run spec.yaml -i name=${name}`)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
    expect([p.requests, fs.readdirSync(p.path(".wavework/runs"))]).toEqual([[], []]);
  });

  test("by `plan` too, once the inputs settle its name", async () => {
    const p = await team(onBranch({ inputs: { name: {}, other: {} }, branch: "fix/{inputs.name}" }), ONE, FILES);
    git(p.dir, "branch fix/1");
    const plans = await Promise.all(["", " -i name=2", " -i name=1"].map((flags) => p.run(`plan spec.yaml${flags}`)));
    expect(plans.map(({ code }) => code)).toEqual([0, 0, 2]);
    expect(plans[2].stderr).toContain("fix/1 exists already");
    expect(p.has(".wavework")).toBe(false);
  });

  test("and so is a resume that has lost it", async () => {
    const p = await team(onBranch({ limits: { fixes: 0 } }), { ...ONE, review: [objection("no")] }, FILES);
    await p.run("run spec.yaml");
    p.write({ "spec.yaml": { tasks: [executor("work")] } });
    expect(await p.run("resume")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("lands on the branch fix/1"),
    });
  });

  test("with no writer, or on resuming a run that began without one", async () => {
    const reader = await team({ tasks: [{ prompt: "Hi" }] });
    expect((await reader.run("run spec.yaml --branch b")).stderr).toContain("has no writer");
    const p = await team({ tasks: [executor("work")] }, ONE, FILES);
    await p.run("run spec.yaml");
    expect(await p.run("resume --branch b")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("cannot move to a branch"),
    });
  });
});

test("no name that passes is one that git refuses", () => {
  const p = project();
  commitAll(p.dir);
  const pieces = ["a", "fix", "/", ".", "-", "@", "{", ".lock", "é", " ", "~", "HEAD", "_", "*", "\\", "1"];
  const below = seeded(15);
  const pick = () => pieces[below(pieces.length)];
  const names = Array.from({ length: 400 }, (_, index) => Array.from({ length: 1 + (index % 4) }, pick).join(""));
  const passing = [...new Set(names)].filter((name) => !branchNameFault(name));
  expect(passing.length).toBeGreaterThan(40);
  expect(
    passing.filter((name) => spawnSync("git", ["check-ref-format", "--branch", name], { cwd: p.dir }).status),
  ).toEqual([]);
});
