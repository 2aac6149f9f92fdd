import { appendFileSync, statSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { staged } from "../support/answers.ts";
import { latch } from "../support/model-server.ts";
import { project } from "../support/project.ts";

const sizeOf = (p) => statSync(p.path(p.journal())).size;

describe("a long text", () => {
  test("is stored once, as a file, in a prompt, as a reply, as what a command printed and as the result", async () => {
    const [file, reply] = ["FILE", "REPLY"].map((word) => `${word}${"é ".repeat(3000)}end`);
    const tasks = [
      { id: "a", for_each: { files: "*.txt" }, prompt: "Translate: {item.text}", save: "out/{item.name}" },
      { id: "b", prompt: "Again: {tasks.a.output.0} and {tasks.a.output.0}." },
      { run: "cat; echo", stdin: "{previous}" },
    ];
    const p = await staged({ tasks }, () => reply, { "in.txt": file });
    expect((await p.json("run spec.yaml")).output).toBe(reply);
    expect(p.read(p.journal()).match(/FILE|REPLY/g)).toEqual(["FILE", "REPLY"]);

    expect(await p.json("resume")).toMatchObject({
      output: reply,
      tasks: { a: { output: [reply] } },
      session: { calls: 0 },
    });
    expect((await p.run("show b")).stdout).toContain(`Again: ${reply} and ${reply}.`);
  });

  test("that is missing is damage, and changes nothing", async () => {
    const p = await staged({ tasks: [{ prompt: "Go." }] }, () => "x".repeat(5000));
    await p.run("run spec.yaml");
    writeFileSync(p.path(p.journal()), p.read(p.journal()).replace(/^\{"type":"text".*\n/m, ""));
    expect(await p.run("resume")).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/damaged at line \d+: .*missing/),
    });
  });

  test("is not held in memory by show or resume", async () => {
    const tasks = [
      { id: "each", for_each: [...Array(150).keys()], run: 'yes "$N" | head -c 1000000', env: { N: "item {item}" } },
      { id: "go", needs: "each", specialist: "approval" },
      { needs: "go", run: "echo finished" },
    ];
    const p = project({ "spec.yaml": { tasks } });
    expect((await p.run("run spec.yaml")).code).toBe(3);
    const env = { NODE_OPTIONS: "--max-old-space-size=100" };
    expect(await p.run("resume --approve go", { env })).toMatchObject({ code: 0, stdout: "finished\n" });
    expect((await p.run("show each[3]", { env })).code).toBe(0);
    expect(await p.run("show", { env })).toMatchObject({ code: 0, stdout: expect.stringContaining("finished") });
    expect(await p.run("resume", { env })).toMatchObject({ code: 0, stdout: "finished\n" });
  });
});

test("a resume with nothing to do adds little to the journal, and says that it cost nothing", async () => {
  const files = Object.fromEntries(
    [...Array(200).keys()].map((n) => [`in/${n}.md`, `${n} `.repeat(n % 2 ? 50 : 1500)]),
  );
  const tasks = [{ for_each: { files: "in/*.md" }, prompt: "{item.text}", save: "out/{item.name}" }];
  const p = await staged({ tasks }, ({ prompt }) => prompt.slice(0, 100), files);
  const env = { GITHUB_TOKEN: "ghp_abcdefghijklmnopqrstuvwxyz" };
  p.write({ "in/key.md": `${"text ".repeat(50)}${env.GITHUB_TOKEN}` });
  const first = await p.run("run spec.yaml", { env });
  for (const _ of ["once", "twice"]) {
    const before = sizeOf(p);
    const { stdout, stderr } = await p.run("resume", { env });
    expect(sizeOf(p) - before).toBeLessThan(1000);
    expect(stdout).toBe(first.stdout);
    expect(stderr).toMatch(/201 calls[\s\S]*This session: nothing was spent/);
  }
});

test("a resume shows what it added to the cost", async () => {
  const spec = (...prompts) => ({
    tiers: { balanced: { price: { input: 1000, output: 0 } } },
    tasks: prompts.map((prompt) => ({ prompt })),
  });
  const p = await staged(spec("one", "two"));
  await p.run("run spec.yaml");
  p.write({ "spec.yaml": spec("one", "two", "three") });
  const { usage, session, stderr } = await p.json("resume");
  expect(usage.cost_usd).toBe(0.03);
  expect(session).toMatchObject({ calls: 1, cost_usd: 0.01 });
  expect(stderr).toContain("This session: 1 call · 15 tokens · $0.0100.");
});

describe("zeros, as a power cut leaves them", () => {
  const zeros = "\0".repeat(4096);
  const finished = async () => {
    const p = project({ "spec.yaml": { tasks: [{ run: "echo one" }] } });
    await p.run("run spec.yaml");
    return p;
  };

  test.each([zeros, `{"type":"not${zeros}`, `${zeros}\n${zeros}\n`, `${zeros}ice"}\nce","at":1}\n${zeros}`])(
    "at the end are a torn tail (%#)",
    async (tail) => {
      const p = await finished();
      appendFileSync(p.path(p.journal()), tail);
      expect((await p.json("show")).status).toBe("done");
      expect((await p.run("resume")).stdout).toBe("one\n");
      expect(p.read(p.journal())).not.toContain("\0");
    },
  );

  test("before whole events are damage", async () => {
    const p = await finished();
    writeFileSync(p.path(p.journal()), p.read(p.journal()).replace("\n", `\n${zeros}\n`));
    expect(await p.run("resume")).toMatchObject({ code: 2, stderr: expect.stringContaining("damaged at line 2") });
  });
});

test("the journal is synced while a call is under way", async () => {
  const spy = `const fs = require("fs"), sync = fs.fdatasync;
    fs.fdatasync = (...args) => { fs.writeFileSync("synced", ""); return sync(...args); };`;
  const reply = latch();
  const p = await staged({ tasks: [{ prompt: "Go." }] }, () => reply.opened, { "spy.cjs": spy });
  const { ended } = p.start("run spec.yaml", { env: { NODE_OPTIONS: "--require ./spy.cjs" } });
  await expect.poll(() => statSync(p.path("synced"), { throwIfNoEntry: false }), { timeout: 30_000 }).toBeDefined();
  reply.open("ok");
  expect((await ended).code).toBe(0);
});
