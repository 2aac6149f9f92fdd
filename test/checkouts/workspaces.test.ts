// Workspaces and machines of every kind: each works exactly, or is refused before anything is spent.
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { describe, expect, test } from "vitest";
import { findProgram } from "../support/programs.ts";
import { cli, project } from "../support/project.ts";
import { commitAll, git } from "../support/workspace.ts";
import { bwrap, executor, filesIn, shell, team, withProgram, write } from "./support.ts";

const ODD_NAMES = [
  "a b.txt",
  'quo"te',
  "back\\slash",
  "new\nline",
  "tab\there",
  "naïve 日本.md",
  "-dash",
  "end ",
  "...",
  ":(top)",
];
const FILES = {
  "text.txt": "one\ntwo\nthree\n",
  "crlf.txt": "\ufeffone\r\ntwo\r\n",
  "bare.txt": "no newline",
  "gone.txt": "gone\n",
  "gone-empty": "",
  "mode.sh": "echo\n",
  "image.bin": Buffer.from(Array.from({ length: 999 }, (_, at) => (at * at) % 251)),
  "latin.txt": Buffer.from("caf\xe9\n", "latin1"),
  "to-link": "file\n",
  "to-folder": "file\n",
  "to-file/inner": "inner\n",
  "lib/code.txt": "$Id$\n",
  ...Object.fromEntries(ODD_NAMES.map((name) => [`odd/${name}`, "old\n"])),
};
const CHANGE = String.raw`set -e
  printf 'one\n2\nthree\n' > text.txt; printf 'three\r\n' >> crlf.txt; printf ' still' >> bare.txt; echo more >> lib/code.txt
  rm -r gone* to-link to-folder to-file link to-plain; chmod +x mode.sh
  printf '\0\377' >> image.bin; printf '\0new' > new.bin; echo more >> latin.txt; : > new-empty
  ln -s text.txt to-link; ln -s bare.txt link; ln -s nowhere new-link; echo file > to-plain; echo file > to-file
  mkdir -p to-folder new/deep; echo inner > to-folder/inner; echo new > new/deep/file
  for file in odd/* odd/...; do echo new >> "$file"; done; echo raw > "$(printf 'not-utf8-\351')"`;

function withFilters(dir) {
  fs.writeFileSync(`${dir}/.gitattributes`, "* text=auto ident\n*.bin filter=store -text\n");
  git(dir, "init -q");
  fs.appendFileSync(`${dir}/.git/config`, '[core]\nautocrlf = true\n[filter "store"]\nclean = cksum\nsmudge = false\n');
  commitAll(dir);
}

const KINDS = {
  "a plain folder": { prepare() {} },
  "a repository with no commit": { prepare: (dir) => git(dir, "init -q") },
  "a repository": { prepare: commitAll },
  "a repository with filters and autocrlf": { prepare: withFilters },
  "a SHA-256 repository": {
    prepare: (dir) => {
      git(dir, "init -q --object-format=sha256");
      commitAll(dir);
    },
  },
  "a repository with a submodule": { prepare: (dir) => [`${dir}/lib`, dir].forEach((each) => void commitAll(each)) },
  "a subfolder of a repository": { prefix: "sub dir/", prepare: commitAll },
  "a folder that its repository ignores": {
    prefix: "scratch/",
    prepare: (dir) => {
      fs.writeFileSync(`${dir}/.gitignore`, "scratch/");
      commitAll(dir);
    },
  },
};

function scripted(turns, more = {}) {
  const replies = { tasks: { work: [...turns, "Done."] }, review: [{ json: { approved: true, findings: [] } }] };
  const kit = project({ "spec.yaml": { tasks: [executor("work")], ...more }, "replies.yaml": replies });
  return { ...kit, args: (root) => ["run", "spec.yaml", "--replies", "replies.yaml", "--workspace", root] };
}

describe.skipIf(!bwrap)("every kind of change lands exactly, and is undone exactly", () => {
  test.each(Object.keys(KINDS))("in %s", async (kind) => {
    const { prefix = "", prepare } = KINDS[kind];
    const [p, twin] = [0, 1].map(() =>
      project(Object.fromEntries(Object.entries(FILES).map(([name, content]) => [prefix + name, content]))),
    );
    for (const each of [p, twin]) {
      for (const link of ["link", "gone-link", "to-plain"]) fs.symlinkSync("text.txt", each.path(prefix + link));
      prepare(each.dir);
    }
    execFileSync("bash", ["-c", CHANGE], { cwd: twin.path(prefix) });
    const before = filesIn(p.dir, /^\.wavework$/);
    const kit = scripted([shell(CHANGE)]);
    const root = p.path(prefix);

    expect(await kit.run(kit.args(root))).toMatchObject({ code: 0 });
    expect(filesIn(p.dir)).toEqual(filesIn(twin.dir));
    expect((await kit.run(["undo", "--workspace", root])).code).toBe(0);
    expect(filesIn(p.dir, /^\.wavework$/)).toEqual(before);

    if (!["a plain folder", "a subfolder of a repository"].includes(kind)) return;
    const patch = execFileSync(process.execPath, [cli, "show", "--diff", "--workspace", root]);
    execFileSync("git", ["apply"], { cwd: root, input: patch, stdio: "pipe" });
    expect(filesIn(p.dir)).toEqual(filesIn(twin.dir));
  });
});

describe.skipIf(!bwrap)("in a subfolder", () => {
  test.each(["repo", "linked"])("of the %s, the rest is there read-only, and its ignore rules count", async (where) => {
    const p = project({
      "repo/.gitignore": "*.log\n/app/out\n/other/kept\n",
      "repo/app/a": "",
      "repo/other/shared": "shared\n",
    });
    commitAll(p.path("repo"));
    git(p.path("repo"), "worktree add -q ../linked");
    const kit = scripted([
      shell("cat ../other/shared > copy; git log --format=%s > log; echo x > ../other/shared; touch a.log out kept"),
    ]);
    expect((await kit.json(kit.args(p.path(`${where}/app`)))).changes.files).toEqual(["copy", "kept", "log"]);
    expect(filesIn(p.path(where))).toMatchObject({
      "app/copy": "shared\n",
      "app/log": "first\n",
      "other/shared": "shared\n",
    });
  });
});

test.skipIf(!bwrap)("a moved folder of binary files is reviewed as renames, in few words", async () => {
  const images = Object.fromEntries([0, 1, 2].map((index) => [`images/${index}.png`, Buffer.alloc(12e6, index)]));
  const p = await team({ tasks: [executor("work")] }, { work: [shell("mv images assets")] }, images);
  expect((await p.json("run spec.yaml")).changes.files).toHaveLength(6);
  expect(p.reviews()[0].prompt.length).toBeLessThan(2000);
  expect((await p.run("show --diff")).stdout).toContain("rename to assets/2.png");
});

describe("a run with a writer is refused before anything is spent", () => {
  const refusal = async (spec, env, files, flags = "") => {
    const p = await team(spec, {}, files, { env });
    const { code, stderr } = await p.run(`run spec.yaml${flags}`);
    expect(code).toBe(2);
    expect(p.requests).toEqual([]);
    expect(fs.readdirSync(p.path(".wavework/runs"))).toEqual([]);
    return stderr;
  };
  const spec = { tasks: [executor("work")] };

  test("with no git", async () => {
    expect(await refusal(spec, { PATH: "/no/such/folder" })).toContain("git is not installed");
  });

  test("with a git that cannot merge", async () => {
    expect(await refusal(spec, withProgram("git", "echo git version 2.34.1"))).toContain("git 2.34 is too old");
  });

  test("with a virtual environment and no `setup`, where a checkout cannot be at the workspace's path", async () => {
    const files = { ".gitignore": ".venv", ".venv/pyvenv.cfg": "" };
    expect(await refusal(spec, withProgram("bwrap", "exit 1"), files, " --no-sandbox")).toMatch(
      /\.venv is a Python virtual environment.*setup:/s,
    );
  });

  test("if copies would not fit the disk", async () => {
    const p = await team(spec, {}, { ".gitignore": "huge" }, { env: { WAVEWORK_CHECKOUTS: "copy" } });
    p.write({ huge: "" });
    const { bavail, bsize } = fs.statfsSync(p.dir);
    fs.truncateSync(p.path("huge"), 2 * bavail * bsize);
    expect(await p.run("run spec.yaml --no-sandbox")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("need copies of the workspace"),
    });
    expect(p.requests).toEqual([]);
  });
});

test("with no bubblewrap and --no-sandbox, commands work in the checkout at a path of its own", async () => {
  const turns = { work: [shell("pwd; cat deps/a; echo b > deps/a; touch new.txt")] };
  const p = await team(
    { tasks: [executor("work")] },
    turns,
    { ".gitignore": "deps", "deps/a": "a" },
    { env: withProgram("bwrap", "exit 1") },
  );
  expect((await p.json("run spec.yaml --no-sandbox")).changes.files).toEqual(["new.txt"]);
  expect(p.results("work")[0]).toMatch(/wavework\/checkouts\/.*\na$/);
  expect(p.read("deps/a")).toBe("a");
});

describe.skipIf(!bwrap || !findProgram("unshare"))("as an ordinary user", () => {
  /** Root's own files, seen as those of a user with no special rights. */
  function asUser(kit, args) {
    const argv = ["--map-user=1000", "--map-group=1000", process.execPath, cli, ...args];
    return spawnSync("unshare", argv, {
      cwd: kit.dir,
      encoding: "utf8",
      env: { PATH: process.env.PATH, HOME: kit.dir },
    });
  }

  test("a file that cannot be read is left out, and a folder that a command closes is no obstacle", () => {
    const p = project({ closed: "", "a.txt": "a", ".gitignore": "cache" });
    fs.chmodSync(p.path("closed"), 0);
    const kit = scripted([shell("mkdir -p cache/mod; touch cache/mod/f; chmod 500 cache/mod; echo b > a.txt")], {
      check: { run: "test ! -e cache" },
    });
    expect(asUser(kit, kit.args(p.dir))).toMatchObject({ status: 0 });
    expect(p.read("a.txt")).toBe("b\n");
  });

  test("a folder that cannot be written stops the landing, with nothing written", () => {
    const p = project({ "locked/old": "" });
    fs.chmodSync(p.path("locked"), 0o555);
    const kit = scripted([write("a.txt", ""), write("locked/new", "")]);
    expect(asUser(kit, kit.args(p.dir))).toMatchObject({
      status: 3,
      stderr: expect.stringContaining("permission is denied for locked/new"),
    });
    expect(Object.keys(filesIn(p.dir))).toEqual(["locked/old"]);
    fs.chmodSync(p.path("locked"), 0o755);
    expect(asUser(kit, ["resume", "--workspace", p.dir]).status).toBe(0);
  });
});
