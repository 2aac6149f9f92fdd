import * as fs from "node:fs";
import { describe, expect, test } from "vitest";
import { readReport } from "../../packages/plugins/src/tools/read-report.ts";
import { project } from "../support/project.ts";
import { git, open } from "../support/workspace.ts";

async function opened(files, options = {}) {
  const p = project(files);
  const workspace = await open(p.dir, options);
  const link = (name, target) => fs.symlinkSync(target, workspace.path(name));
  return { ...p, ...workspace, link, call: workspace.as("me").call };
}

describe("guards", () => {
  test("no path leads outside, by dots, a shared prefix or any kind of link", async () => {
    const p = project({ "work/a": "", "work-other/file": "private" });
    const links = { out: "../work-other", file: "../work-other/file", dangling: "../work-other/new", hop: "dangling" };
    for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, p.path(`work/${name}`));
    const workspace = await open(p.path("work"));
    const { call } = workspace.as("me");
    for (const path of [
      "../work-other/file",
      p.path("work-other/file"),
      "out/file",
      "out/a/b",
      "file",
      "dangling",
      "hop",
    ]) {
      const input = { path, content: "x", old: "private", new: "x", pattern: "private" };
      for (const tool of ["read", "write", "edit", "grep"]) await expect(call(tool, input)).rejects.toThrow("outside");
      await expect(workspace.save(path, "x")).rejects.toThrow("outside");
    }
    await expect(call("glob", { pattern: "a/../../*/*" })).rejects.toThrow("outside");
    expect(await call("glob", { pattern: "**" })).toBe("a");
    expect(await call("glob", { pattern: "out/**" })).toContain("No file matches");
    expect(await call("grep", { pattern: "private" })).toBe("No line matches.");
    expect(fs.readdirSync(p.path("work-other"))).toEqual(["file"]);
  });

  test("secrets and records are off limits, in any case and through a link, but samples are not", async () => {
    const names = [".env", "app/.ENV.local", ".envrc", ".wavework/note", ".git/config"];
    const open = { ".env.example": "hush", "py/.env/lib.py": "hush" };
    const p = await opened({ ...Object.fromEntries(names.map((name) => [name, "hush"])), ...open });
    p.link("innocent", ".env");
    for (const path of [...names, "innocent"]) {
      const input = { path, pattern: "hush", old: "hush", new: "", content: "" };
      for (const tool of ["read", "grep", "edit", "write"])
        await expect(p.call(tool, input)).rejects.toThrow("off limits");
    }
    expect(await p.call("grep", { pattern: "hush" })).toBe(".env.example:1:hush\npy/.env/lib.py:1:hush");
    expect(await p.call("glob", { pattern: "**" })).toBe(".env.example\npy/.env/lib.py");
  });

  test("no tool changes what Wavework loads, nor does save change .git, .wavework or a source", async () => {
    const p = await opened({ "spec.yaml": "a", "package.json": '{"name":"a"}' }, { sources: ["spec.yaml"] });
    p.link("alias", "spec.yaml");
    p.link("later", "wavework.config.js");
    const fixed = ["spec.yaml", "SPEC.yaml", "alias", "lib/.GIT/hooks/x", "lib/.git", ".wavework/x"];
    for (const path of [...fixed, "later", "sub/wavework.config.ts", ".waveworkrc"]) {
      await expect(p.call("write", { path, content: "x" })).rejects.toThrow(/off limits|Wavework/);
    }
    for (const path of fixed.filter((path) => path !== "alias"))
      await expect(p.save(path, "x")).rejects.toThrow(/off limits|Wavework/);
    const edit = (text) => p.call("edit", { path: "package.json", old: '"a"', new: text });
    await expect(edit('"a","w\\u0061vework":{}')).rejects.toThrow('"wavework" key');
    await edit('"b","devDependencies":{"wavework":"1"}');
    expect(await p.changes()).toEqual(["modified package.json"]);
    expect(fs.readdirSync(p.path(".")).filter((name) => name !== ".git")).toEqual([
      "alias",
      "later",
      "package.json",
      "spec.yaml",
    ]);
    expect(p.read("spec.yaml")).toBe("a");
  });

  test("the guards can be asked without touching a file", async () => {
    const { allows } = (await opened({ "spec.yaml": "" }, { sources: ["spec.yaml"] })).as("me");
    const ask = (access) => Promise.all(["new", "spec.yaml", ".env", "../x"].map((path) => allows(path, access)));
    expect(await ask("read")).toEqual([true, true, false, false]);
    expect(await ask("write")).toEqual([true, false, false, false]);
  });

  test("a task that is no writer cannot write", async () => {
    const { as } = await opened({ a: "1" });
    await expect(as("reader", false).write("b", "x")).rejects.toThrow("may not change files");
    await expect(as("reader", false).update("a", () => "x")).rejects.toThrow("may not change files");
  });

  test("a write needs a current read", async () => {
    const p = await opened({ a: "one\ntwo\n" });
    p.link("alias", "a");
    fs.chmodSync(p.path("a"), 0o750);
    const write = () => p.call("write", { path: "alias", content: "mine" });
    await expect(write()).rejects.toThrow("read it before");
    await p.call("read", { path: "./a" });
    await p.as("rival").call("edit", { path: "a", old: "one", new: "1" });
    await expect(write()).rejects.toThrow("alias has changed");
    await p.call("edit", { path: "a", old: "two", new: "2" });
    await expect(write()).rejects.toThrow("since you read it");
    await p.call("read", { path: "a" });
    await p.exec("echo 3 >> a");
    await expect(write()).rejects.toThrow("has changed");
    await p.call("read", { path: "a" });
    await p.call("edit", { path: "a", old: "3", new: "three" });
    await write();
    expect(p.read("a")).toBe("mine");
    expect(fs.statSync(p.path("a")).mode & 0o777).toBe(0o750);
    expect(fs.readlinkSync(p.path("alias"))).toBe("a");
  });

  test("edits of different lines at once all survive", async () => {
    const ids = Array.from({ length: 30 }, (_, at) => `<${at}>`);
    const p = await opened({ a: ids.join("\n") });
    await Promise.all(ids.map((id) => p.as(id).call("edit", { path: "a", old: id, new: `${id}!` })));
    expect(p.read("a")).toBe(`${ids.join("!\n")}!`);
  });

  test("the redaction marker cannot take a secret's place, and can otherwise be written", async () => {
    const p = await opened({ a: "key = sk-r34l-k3y\nport = 1\n" }, { env: { ANY: "sk-r34l-k3y" } });
    await p.call("read", { path: "a" });
    await expect(p.call("write", { path: "a", content: "key=[redacted]\nport=2\n" })).rejects.toThrow("holds a secret");
    await p.call("edit", { path: "a", old: "port = 1", new: "mask = [redacted]" });
    expect(p.read("a")).toBe("key = sk-r34l-k3y\nmask = [redacted]\n");
  });
});

describe("read", () => {
  test("pages a long file, and says how to go on", async () => {
    const { call } = await opened({
      a: "\ufeffx\ny\nz\n",
      dos: "x\r\n",
      wide: `${"w".repeat(99)}\n`.repeat(999),
      line: "l".repeat(1e5),
    });
    expect(await call("read", { path: "dos" })).toMatch(/^1\tx\n\[Lines end in CRLF/);
    expect(await call("read", { path: "a" })).toBe("1\tx\n2\ty\n3\tz");
    expect(await call("read", { path: "a", offset: 2, limit: 1 })).toBe(
      "2\ty\n[Lines 2 to 2 of 3. For more, read with offset 3.]",
    );
    expect(await call("read", { path: "wide" })).toMatch(/\n289\tw+\n.* of 999. For more, read with offset 290.\]$/);
    expect(await call("read", { path: "line" })).toMatch(/^1\tl{29000}\[71000 more characters/);
  });

  test("says why a file cannot be read", async () => {
    const p = await opened({
      bin: Buffer.of(0),
      huge: "x".repeat(11e6),
      wide: Buffer.from("\ufeffa", "utf16le"),
    });
    await p.exec("mkfifo pipe; ln -s loop loop");
    const causes = { none: "not exist", bin: "binary", huge: "limit is 10 MB", wide: "UTF-16" };
    for (const [path, cause] of Object.entries({
      ...causes,
      pipe: "not a regular file",
      loop: "a loop",
      "a\0": "NUL",
    })) {
      await expect(p.call("read", { path })).rejects.toThrow(cause);
    }
  });
});

describe("edit", () => {
  test.each([
    ["a BOM and CRLF", "\ufeffa\r\nb\r\nc", "a\nb", "x\ny\nz", "\ufeffx\r\ny\r\nz\r\nc"],
    ["CRLF spelt out", "a\r\nb\r\n", "a\r\nb", "c\r\nd", "c\r\nd\r\n"],
    ["a leading line feed", "a\r\nb\r\nc\r\n", "\nb", "\nx", "a\r\nx\r\nc\r\n"],
    ["mixed endings", "a\r\nb\nc\r\n", "b", "x\ny", "a\r\nx\ny\nc\r\n"],
    ["replacement patterns", "a b", "b", "$& $1 $$ $`", "a $& $1 $$ $`"],
  ])("leaves all other bytes alone: %s", async (_, content, old, replacement, expected) => {
    const p = await opened({ f: content });
    await p.call("edit", { path: "f", old, new: replacement });
    expect(p.read("f")).toBe(expected);
  });

  test("refuses what is not exact, unique and UTF-8", async () => {
    const p = await opened({ f: "aaa\n\tb c\n", latin: Buffer.from("caf\xe9 a", "latin1") });
    const edit = (path, old) => p.call("edit", { path, old, new: "x" });
    await expect(edit("f", "aa")).rejects.toThrow("more than once");
    await expect(edit("f", "  b c")).rejects.toThrow("differs in spaces");
    await expect(edit("f", "")).rejects.toThrow("is empty");
    await expect(edit("latin", "caf")).rejects.toThrow("not UTF-8");
    expect(await p.changes()).toEqual([]);
  });
});

describe("glob and grep", () => {
  test("hide just what git hides, from a subfolder too", async () => {
    const leaves = [
      "a.log",
      "keep.log",
      "x.js",
      "build/x.js",
      "gen/x.js",
      "deep/gen/x.js",
      "deep/build/x.js",
      "#x",
      "A.LOG",
    ];
    const files = ["", "sub/", "sub/[id]/"].flatMap((folder) => leaves.map((leaf) => [folder + leaf, "x"]));
    const p = project({
      ...Object.fromEntries(files),
      ".gitignore": "\ufeff*.log\r\n# note\r\nbuild/\r\n",
      "sub/.gitignore": "!keep.log\n/gen\n\\#x\n",
      "sub/[id]/.gitignore": "!build/\ndeep/gen/ \n",
    });
    git(p.dir, "init -q");
    for (const root of [p.dir, p.path("sub")]) {
      const expected = git(root, "ls-files -o --exclude-standard -x .wavework").trim().split("\n");
      expect(await (await open(root)).as("me").glob("**")).toEqual(expected.sort());
    }
  });

  test("take the names and patterns that people use", async () => {
    const { call } = await opened({ "app/(shop)/[id]/p.tsx": "One\r\ntwo\r\n", "app/q.ts": "two", "b.bin": "two\0" });
    expect(await call("glob", { pattern: "./app/(shop)/[id]/*.{ts,tsx}" })).toBe("app/(shop)/[id]/p.tsx");
    expect(await call("grep", { pattern: "^two$" })).toBe("app/(shop)/[id]/p.tsx:2:two\napp/q.ts:1:two");
    expect(await call("grep", { pattern: "(?i)one(?!\\s)", path: "app/(shop)" })).toBe("app/(shop)/[id]/p.tsx:1:One");
    expect(await call("grep", { pattern: "two", path: "**/*.ts" })).toBe("app/q.ts:1:two");
    await expect(call("grep", { pattern: "f(" })).rejects.toThrow("Invalid regular expression");
    await expect(call("grep", { pattern: "x", path: "none" })).rejects.toThrow("none does not exist");
  });

  test("grep looks in an ignored folder only when it is named", async () => {
    const { call } = await opened({ ".gitignore": "vendor", "vendor/lib/a": "hit", "vendor/lib/.env": "hit" });
    expect(await call("grep", { pattern: "hit" })).toBe("No line matches.");
    expect(await call("grep", { pattern: "hit", path: "vendor/lib" })).toBe("vendor/lib/a:1:hit");
  });

  test("are bounded, and say so", async () => {
    const many = Object.fromEntries(Array.from({ length: 501 }, (_, at) => [`many/${at}`, "hit"]));
    const { call } = await opened({ ...many, minified: `${"x".repeat(1e5)}needle${"y".repeat(1e5)}` });
    expect(await call("glob", { pattern: "many/*" })).toContain("The first 500 of 501 files");
    expect(await call("grep", { pattern: "hit" })).toContain("Only the first 200 matches");
    expect(await call("grep", { pattern: "needle" })).toMatch(/^minified:1:…x{299}needley{295}…$/);
  });

  test("are not hung by a pattern", async () => {
    const { call } = await opened({ f: `${"a".repeat(80)}!` });
    await expect(call("grep", { pattern: "(a+)+$" })).rejects.toThrow("takes too long");
  });
});

test("shell gives the exit code, and the head and tail of long output", async () => {
  const output = await (await opened({})).call("shell", { command: "seq 100000; echo oops >&2; exit 4" });
  expect(output).toMatch(/^Exit code 4\n1\n2\n.*\[\d+ lines left out\].*\n100000\n\[standard error\]\noops$/s);
  expect(output.length).toBeLessThan(31_000);
});

test("read_report pages a dependency's report without splitting a word", () => {
  const text = "a-long-token ".repeat(3000);
  const report = (task) => (task === "scan" ? text : undefined);
  const [first, offset] = readReport.run({ task: "scan" }, { report }).split(/\n\[.* offset (\d+)\.\]$/);
  expect(first.endsWith("token ")).toBe(true);
  expect(first + readReport.run({ task: "scan", offset: Number(offset) }, { report })).toBe(text);
  expect(() => readReport.run({ task: "other" }, { report })).toThrow("no report");
});
