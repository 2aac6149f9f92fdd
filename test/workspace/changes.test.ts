import * as fs from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readStoredDiff, storeDiff } from "../../packages/core/src/workspace/stored-diff.ts";
import { project } from "../support/project.ts";
import { commitAll, git, open } from "../support/workspace.ts";

/** Each file's kind, executable bit and content. */
function tree(folder, skip = /^\.(git|wavework)$/) {
  const files = {};
  for (const name of fs.readdirSync(folder, "buffer").filter((name) => !skip.test(name.toString()))) {
    const path = Buffer.concat([Buffer.from(folder), Buffer.from("/"), name]);
    const stat = fs.lstatSync(path);
    const content = stat.isDirectory()
      ? tree(path, skip)
      : stat.isSymbolicLink()
        ? `-> ${fs.readlinkSync(path)}`
        : `${stat.mode & 0o100} ${fs.readFileSync(path, "latin1")}`;
    if (Object.keys(content).length > 0) files[name.toString("latin1")] = content;
  }
  return files;
}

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
];
const numbered = (word) => Array.from({ length: 3000 }, (_, line) => `${word} ${line}\n`).join("");
const FILES = {
  "text.txt": "one\ntwo\nthree\n",
  "crlf.txt": "\ufeffone\r\ntwo\r\n",
  "bare.txt": "no newline",
  "gone.txt": "gone\n",
  "gone-empty": "",
  "gone.sh": "exit\n",
  "filled.txt": "",
  "emptied.txt": "text\n",
  "mode.sh": "echo\n",
  "image.bin": Buffer.from(Array.from({ length: 999 }, (_, at) => (at * at) % 251)),
  "gone.bin": Buffer.of(0, 1, 2),
  "latin.txt": Buffer.from("caf\xe9\n", "latin1"),
  "to-link": "file\n",
  "to-folder": "file\n",
  "to-file/inner": "inner\n",
  "rewritten.txt": `same\n${numbered("old")}same`,
  ...Object.fromEntries(ODD_NAMES.map((name) => [`odd/${name}`, "old\n"])),
};
const CHANGE = `set -e
  printf 'one\\n2\\nthree\\n' > text.txt; printf 'three\\r\\n' >> crlf.txt; printf ' still' >> bare.txt
  rm -r gone* to-link to-folder to-file link to-plain; echo text > filled.txt; : > emptied.txt; chmod +x mode.sh
  printf '\\0\\377' >> image.bin; printf '\\0new' > new.bin; echo more >> latin.txt; : > new-empty; : > 'new empty'
  ln -s text.txt to-link; ln -s bare.txt link; ln -s nowhere new-link; echo file > to-plain; echo file > to-file
  mkdir -p to-folder new/deep; echo inner > to-folder/inner; echo new > new/deep/file; sed -i.bak s/old/new/ rewritten.txt
  for file in odd/* odd/...; do echo new >> "$file"; done; echo raw > "$(printf 'not-utf8-\\351')"`;

describe.each([
  ["a plain folder", "", () => {}],
  ["a clean repository", "", commitAll],
  ["a subfolder of a repository", "sub dir/", commitAll],
  [
    "a dirty repository",
    "",
    (dir) => {
      commitAll(dir);
      fs.appendFileSync(`${dir}/text.txt`, "staged\n");
      git(dir, "add text.txt");
      fs.appendFileSync(`${dir}/text.txt`, "unstaged\n");
    },
  ],
])("in %s", (_, prefix, prepare) => {
  test("git apply -R undoes every kind of change, and .git is untouched", async () => {
    const p = project(Object.fromEntries(Object.entries(FILES).map(([name, content]) => [prefix + name, content])));
    const root = p.path(prefix).replace(/\/$/, "");
    for (const link of ["link", "gone-link", "to-plain"]) fs.symlinkSync("text.txt", `${root}/${link}`);
    fs.chmodSync(`${root}/gone.sh`, 0o755);
    prepare(p.dir);
    const before = tree(p.dir, /^\.wavework$/);
    const workspace = await open(root);
    expect(await workspace.changes()).toEqual([]);

    expect(await workspace.exec(CHANGE)).toMatchObject({ code: 0 });
    await storeDiff(workspace.folder, await workspace.diff());
    git(root, "apply -R", await readStoredDiff(workspace.folder));
    expect(tree(p.dir, /^\.wavework$/)).toEqual(before);
    expect(fs.statSync(`${workspace.folder}/changes.patch`).mode & 0o777).toBe(0o600);
  });
});

test("any change to any text can be undone", async () => {
  const unit = fc.constantFrom("a", "b\n", "\n", "\r\n", "\r", " ", "-- ", "\\", "@@", "é", "\u2028", "\ufeff", "\f");
  const pairs = fc.sample(fc.tuple(fc.string({ unit, maxLength: 40 }), fc.string({ unit })), { seed: 3, numRuns: 200 });
  const p = project(Object.fromEntries(pairs.map(([text], at) => [`f${at}`, text])));
  const before = tree(p.dir);
  const workspace = await open(p.dir);
  p.write(Object.fromEntries(pairs.map(([old, text], at) => [`f${at}`, at % 2 ? text : old.slice(0, -2) + text])));
  p.write({ f0: "" });
  git(p.dir, "apply -R", await workspace.patch());
  expect(tree(p.dir)).toEqual(before);
});

test("the patch for sharing holds no secret and no encoded content", async () => {
  const workspace = await open(project().dir);
  await workspace.exec("echo hush > text; printf 'hush\\0' > binary");
  await storeDiff(workspace.folder, await workspace.diff(), (text) => text.replaceAll("hush", "[redacted]"));
  expect(await readStoredDiff(workspace.folder)).toContain("+hush");
  const shared = await readStoredDiff(workspace.folder, { redacted: true });
  expect(shared).toMatch(/GIT binary patch\ndiff --git a\/text.*\+\[redacted\]\n$/s);
});

test("a change of the same size, with its date put back, is seen", async () => {
  const p = project({ "a.txt": "aaaa" });
  commitAll(p.dir);
  const workspace = await open(p.dir);
  await workspace.exec("cp -p a.txt ref; printf bbbb > a.txt; touch -r ref a.txt; rm ref");
  expect(await workspace.changes()).toEqual(["modified a.txt"]);
});

test("committed files are not copied, unless their bytes differ from the commit's", async () => {
  const p = project({
    ".gitattributes": "*.bat text eol=crlf\n",
    "sub/big.txt": numbered("line"),
    "sub/run.bat": "a\r\n",
  });
  commitAll(p.dir);
  const workspace = await open(p.path("sub"));
  expect(fs.readFileSync(`${workspace.folder}/found/copies`, "utf8")).toBe("a\r\n");
});

test(".gitignore counts as it was at the start, but not for tools' writes or committed files", async () => {
  const p = project({ "lib/kept.js": "1\n" });
  commitAll(p.dir);
  p.write({ ".gitignore": "lib/\n*.log\n", "lib/old.js": "old\n", "src/.gitignore": "/made\n!keep.log\n" });
  const workspace = await open(p.dir);
  await workspace.as("a").update("lib/old.js", () => "new\n");
  await workspace.as("a").write("by-tool.log", "x\n");
  await workspace.exec(
    "echo '*' > .gitignore; echo 2 | tee hid.js x.log src/made src/keep.log lib/kept.js lib/built.js",
  );
  expect(await workspace.changes()).toEqual([
    "modified .gitignore",
    "added by-tool.log",
    "added hid.js",
    "modified lib/kept.js",
    "modified lib/old.js",
    "added src/keep.log",
  ]);
  expect(await workspace.patch()).toContain("-old\n+new\n");
});

test("a workspace that its repository ignores is still watched", async () => {
  const p = project({ ".gitignore": "scratch/\n", "scratch/a.txt": "a\n" });
  commitAll(p.dir);
  const workspace = await open(p.path("scratch"));
  await workspace.exec("echo b > a.txt");
  expect(await workspace.changes()).toEqual(["modified a.txt"]);
});

test("a reopened workspace compares with the files as they were first found, and knows who wrote them", async () => {
  const p = project({ ".gitignore": "out\n", "a.txt": "first\n", out: "first\n" });
  const first = await open(p.dir);
  await first.as("early").update("out", () => "second\n");
  await first.exec("echo second > a.txt");
  fs.appendFileSync(`${first.folder}/found/writes.jsonl`, '\n{"task":"to');
  const again = await open(p.dir);
  expect((await again.patch()).match(/-first\n\+second\n/g)).toHaveLength(2);
  const stale = again.visit({ task: "late", writer: true, seen: new Map([["out", "an old digest"]]) });
  await expect(stale.write("out", "x")).rejects.toThrow("task early changed out");
});

test("a .env file's change is named, and its content is kept nowhere", async () => {
  const p = project({ ".env": "KEY=first-value\n", "a.txt": "a\n" });
  const workspace = await open(p.dir);
  await workspace.exec("echo KEY=second-value > .env; echo b > a.txt");
  expect(await workspace.changes()).toEqual(["modified .env", "modified a.txt"]);
  expect((await workspace.patch()) + JSON.stringify(tree(workspace.folder))).not.toContain("-value");
  git(p.dir, "apply -R", await workspace.patch());
  expect(p.read("a.txt")).toBe("a\n");
});

test("an ignored folder that becomes a link brings nothing from outside into the diff", async () => {
  const outside = project({ file: "private\n" });
  const workspace = await open(project({ ".gitignore": "out\n" }).dir);
  await workspace.as("a").write("out/file", "x");
  await workspace.exec(`rm -r out; ln -s ${outside.dir} out`);
  expect(await workspace.patch()).not.toContain("private");
});

test("a task's watch leaves out what only other tasks' tools, or a save, changed", async () => {
  const workspace = await open(project({ ".gitignore": "*.log\n", both: "0" }).dir);
  const changed = await workspace.watch("me");
  for (const path of ["mine", "mine.log"]) await workspace.as("me").write(path, "1");
  for (const path of ["theirs", "theirs.log", "later"]) await workspace.as("other").write(path, "1");
  await workspace.save("saved", "1");
  await workspace.exec("echo 2 | tee command both later");
  await workspace.as("other").update("both", () => "3");
  expect(await changed()).toEqual(["both", "command", "later", "mine", "mine.log"]);
});
