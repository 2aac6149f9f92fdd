import { describe, expect, test } from "vitest";
import { approval, barrier, call, isReview, isSynthesis, objection, plan, staged } from "../support/answers.ts";
import { project } from "../support/project.ts";
import { bwrap, executor, shell, team, write } from "./support.ts";

/** A folder that commands can write to, in which they count their runs. */
function tally() {
  const folder = project({ count: "" });
  return {
    sandbox: { writable: [folder.dir] },
    add: `printf x >> ${folder.path("count")}`,
    count: () => folder.read("count").length,
  };
}

describe.skipIf(!bwrap)("the final check", () => {
  const good = [shell("echo good > a.txt")];
  const bad = [shell("echo bad > a.txt")];

  test("runs a passed `run` task again after a fix, and gives its failure to the next fix", async () => {
    const fixes = [bad, [shell("echo still good > a.txt")]];
    const fix = ({ prompt }) => fixes[Number(prompt.includes("passed earlier"))];
    const tasks = [executor("work"), { id: "test", needs: "work", run: "grep good a.txt && cp a.txt built.txt" }];
    const p = await team({ tasks }, { work: good, fix, review: [objection("reword it")] });
    expect((await p.run("run spec.yaml")).code).toBe(0);
    expect(p.attempts("fix")[1].prompt).toContain("the task test passed earlier, and now fails");
    expect(p.read("built.txt")).toBe("still good\n");
  });

  test("fails a run whose later writer breaks an earlier one's check", async () => {
    const tasks = [executor("first", { check: { run: "grep good a.txt" } }), executor("second", { needs: "first" })];
    const p = await team({ tasks, limits: { fixes: 0 } }, { first: good, second: bad });
    expect((await p.json("run spec.yaml")).reason).toContain("grep good a.txt");
    expect(p.reviews()).toEqual([]);
    expect(p.has("a.txt")).toBe(false);
  });

  test("leaves out a check and a task that say `once`", async () => {
    const tasks = [
      executor("first", { check: { run: "grep good a.txt", once: true } }),
      { id: "bump", needs: "first", run: "grep good a.txt", once: true },
      executor("second", { needs: "bump" }),
    ];
    expect(
      (await (await team({ tasks, limits: { fixes: 0 } }, { first: good, second: bad })).run("run spec.yaml")).code,
    ).toBe(0);
  });

  test("runs each distinct check once for each state of the files", async () => {
    const { sandbox, add, count } = tally();
    const tasks = [
      executor("a", { check: { run: add } }),
      executor("b", { check: { run: add } }),
      { id: "go", needs: ["a", "b"], specialist: "approval" },
    ];
    const p = await team({ sandbox, tasks, check: { run: add } }, { a: [write("a", "")], b: [write("b", "")] });
    await p.run("run spec.yaml");
    expect((await p.run("resume --approve go")).code).toBe(0);
    expect((await p.run("resume")).code).toBe(0);
    expect(count()).toBe(3);
  });

  test("does not run a goal's check again after the synthesis", async () => {
    const { sandbox, add, count } = tally();
    const spec = { goal: "Write it.", sandbox, specialists: { writer: { tools: ["write"] } }, check: { run: add } };
    const p = await staged(spec, (request) => {
      if (request.format === "plan") return plan(["work"]);
      if (request.format === "barrier") return barrier(request);
      if (isReview(request)) return approval;
      return isSynthesis(request) || request.results.length ? "Done." : write("a.txt", "a");
    });
    expect(await p.json("run spec.yaml")).toMatchObject({ code: 0, changes: { landed: true } });
    expect(count()).toBe(1);
  });

  test("judges the tree itself, whatever an earlier check did to the files", async () => {
    const check = [{ run: "echo good > a.txt; touch built" }, { run: "test -e built" }, { run: "grep good a.txt" }];
    const p = await team({ tasks: [executor("work")], check, limits: { fixes: 0 } }, { work: bad });
    expect((await p.json("run spec.yaml")).reason).toMatch(/^the check `run: grep good a.txt` failed/);
  });

  test("shows a check that reads the folder by itself nothing of an earlier check's edits", async () => {
    const plugin = `import { readFileSync } from "node:fs";
      const run = (_, { workspace }) => ({ pass: false, reason: readFileSync(workspace.root + "/a.txt", "utf8") });
      export default { apiVersion: 1, name: "peek", checks: { peek: { description: "Peeks.", input: {}, run } } };`;
    const spec = {
      plugins: ["./peek.mjs"],
      tasks: [executor("work")],
      check: [{ run: "echo spoilt > a.txt" }, { peek: true }],
      limits: { fixes: 0 },
    };
    const p = await team(spec, { work: [write("a.txt", "mine")] }, { "peek.mjs": plugin });
    expect((await p.json("run spec.yaml")).reason).toMatch(/peek.*failed: mine/);
  });

  test("says when a check failed before the changes too, and a fixer may then give up", async () => {
    const check = [{ run: "false" }, { run: "test ! -e a.txt" }];
    const p = await team(
      { tasks: [executor("work")], check },
      { work: good, fix: [call("give_up", { reason: "not ours" })] },
    );
    const { reason } = await p.json("run spec.yaml");
    expect(reason).toMatch(
      /`run: false` failed: exit code 1 \(it fails on the files as they were before.*a.txt` failed: exit code 1; fix-1, which was to fix that, failed: gave up: not ours/,
    );
    expect(p.attempts("fix")).toHaveLength(1);
    expect(p.attempts("fix")[0].prompt).toContain("as they were before");
  });

  test("pays for no fix when a check crashes", async () => {
    const plugin = `export default { name: "p", apiVersion: 1, checks: { flaky: { description: "", run() { throw new Error("network down"); } } } };`;
    const p = await team(
      { plugins: ["./p.mjs"], tasks: [executor("work")], check: { flaky: null } },
      { work: good },
      { "p.mjs": plugin },
    );
    expect((await p.json("run spec.yaml")).reason).toContain("network down");
    expect(p.attempts("fix")).toEqual([]);
  });
});

describe.skipIf(!bwrap)("the review", () => {
  const long = Array.from({ length: 200 }, (_, line) => `line ${line}\n`).join("");
  async function diffAfter(command, files) {
    const p = await team({ tasks: [executor("work")] }, { work: [shell(command)] }, files);
    expect((await p.run("run spec.yaml")).code).toBe(0);
    return /<diff>\n(.*)<\/diff>/s.exec(p.reviews()[0].prompt)[1];
  }

  test("sees a rename as a rename", async () => {
    const diff = await diffAfter("mv a.txt b.txt; echo more >> b.txt", { "a.txt": long });
    expect(diff).toMatch(/rename from a.txt\nrename to b.txt.*\+more/s);
    expect(diff).not.toContain("line 100");
  });

  test("is told of lock files and generated files, which a writer cannot mark for itself", async () => {
    const files = { ".gitattributes": "gen.js linguist-generated\nmin.js -diff\n" };
    const diff = await diffAfter(
      "echo hidden | tee yarn.lock gen.js min.js; echo shown > evil.js; echo 'evil.js -diff' >> .gitattributes",
      files,
    );
    expect(diff).toContain("# yarn.lock was added (7 bytes). It is not quoted: it is a lock file.");
    expect(diff).not.toContain("hidden");
    expect(diff).toContain("+shown");
  });

  test("is shown text that is not UTF-8, and only told of binary files", async () => {
    const files = {
      "latin.c": Buffer.from("caf\xe9 old\n", "latin1"),
      "wide.txt": Buffer.from("\ufeffold\n", "utf16le"),
    };
    const diff = await diffAfter(
      String.raw`LC_ALL=C sed -i s/old/new/ latin.c; printf 'n\0e\0w\0' >> wide.txt; printf 'steal(the_keys) // \0\n' > nul.js; printf '\0\377' > b.bin`,
      files,
    );
    expect(diff).toContain("+café new");
    expect(diff).toContain(" old\n+new");
    expect(diff).toContain("+steal(the_keys)");
    expect(diff).toContain("# b.bin was added (2 bytes). It is not quoted: it is binary.");
  });

  test("asks the reviewer that rejected again after the fix", async () => {
    const specialists = { security: { type: "reviewer", instructions: "Mind the keys." } };
    const tasks = [executor("work"), { id: "audit", needs: "work", specialist: "security", prompt: "Audit it." }];
    const p = await team(
      { specialists, tasks },
      { work: [write("a", "1")], fix: [write("b", "2")], review: [objection("one"), objection("two")] },
    );
    expect((await p.run("run spec.yaml")).code).toBe(0);
    expect(p.reviews()).toHaveLength(3);
    for (const { text } of p.reviews()) expect(text).toMatch(/Mind the keys.*Audit it/s);
  });

  test("is not repeated for a command's caches, and is for its changes to the source", async () => {
    const reviewsAfter = async (run) => {
      const tasks = [
        executor("work"),
        { id: "look", needs: "work", specialist: "reviewer", prompt: "Look." },
        { needs: "look", run },
      ];
      const p = await team({ tasks }, { work: [write("a.txt", "a")] }, { ".gitignore": "cache" });
      await p.run("run spec.yaml");
      return p.reviews().length;
    };
    expect(await reviewsAfter("date > cache")).toBe(1);
    expect(await reviewsAfter("echo formatted > a.txt")).toBe(2);
  });
});

test("under `review: always`, a file is saved only once the result is approved", async () => {
  const verdicts = [objection("no")];
  const spec = { review: "always", tasks: [{ prompt: "Write.", save: "out.md" }] };
  const p = await staged(spec, (request) => (isReview(request) ? (verdicts.shift() ?? approval) : request.prompt), {
    "out.md": "mine",
  });
  expect((await p.run("run spec.yaml")).code).toBe(1);
  expect(p.read("out.md")).toBe("mine");
  p.write({ "spec.yaml": { ...spec, tasks: [{ prompt: "Write again.", save: "out.md" }] } });
  expect((await p.run("resume")).code).toBe(0);
  expect(p.read("out.md")).toBe("Write again.");
});
