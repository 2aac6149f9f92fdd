import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { latch, modelServer } from "../support/model-server.ts";
import { repository } from "../support/project.ts";
import { HOSTILE } from "./hostile.ts";

const resultIn = ({ outputs }) => JSON.parse(readFileSync(outputs["result-file"], "utf8"));

const chain = {
  inputs: { topic: { default: "tides" } },
  tiers: { balanced: { model: "m", price: { input: 1000, output: 2000 } } },
  tasks: [
    { id: "facts", prompt: "facts on {inputs.topic}" },
    { id: "draft", prompt: "draft from {previous}" },
  ],
};

export function stepCases({ job }) {
  test("a run that is done sets every output, and writes its summary", async () => {
    const server = await modelServer(({ prompt }) => `(${prompt})`);
    const step = await job({ "spec.yaml": chain }, server.env).use({ inputs: "topic: owls" });
    const output = "(draft from (facts on owls))";
    expect(step).toMatchObject({ code: 0, commands: [], exported: "", outputs: { status: "done", output } });
    expect(resultIn(step)).toMatchObject({ run: step.outputs.run, output, usage: { calls: 2 } });
    expect(readFileSync(step.outputs["report-file"], "utf8")).toContain(output);
    for (const part of [output, "```mermaid\nflowchart", "t1 --> t2", "$0.0400"]) expect(step.summary).toContain(part);
  });

  test("a failed run fails the step, and still sets its outputs", async () => {
    const tasks = [
      { id: "good", run: "echo kept" },
      { id: "bad", run: "echo no luck >&2; exit 7" },
    ];
    const step = await job({ "spec.yaml": { tasks, output: "{tasks.good.output}" } }).use();
    expect(step).toMatchObject({ code: 1, outputs: { status: "failed", output: "kept" } });
    expect(resultIn(step).tasks.bad.status).toBe("failed");
    expect(existsSync(step.outputs["report-file"])).toBe(true);
    expect(step.summary).toContain("exit code 7: no luck");
    expect(step.commands).toMatchObject([{ name: "error", data: expect.stringContaining(step.outputs.run) }]);
  });

  test("a bad spec is annotated at its place in its repository", async () => {
    const files = { "base/.git/HEAD": "", "base/a,b.yaml": "tasks:\n  - prompt: hi\n    neds: 100%\n" };
    const step = await job(files).use({ spec: "base/a,b.yaml" });
    expect(step).toMatchObject({ code: 2, outputs: { status: "failed", run: "", output: "", "report-file": "" } });
    expect(step.commands).toMatchObject([{ name: "error", file: "a,b.yaml", line: "3", col: "5", endColumn: "8" }]);
    expect(step.commands[0].data).toMatch(/neds.*\nfix: .*needs/);
    expect(resultIn(step).diagnostics).toHaveLength(1);
    expect(step.summary).toContain("^^^^");
  });

  test.each([
    [{ spec: "" }, "names no spec"],
    [{ spec: "absent.yaml" }, "no such file"],
    [{ inputs: "topic: a\ntopik: b" }, 'with.inputs:2:1: the spec has no input "topik"'],
    [{ inputs: "topic: [a]" }, 'with.inputs:1:8: the input "topic" must be text'],
    [{ inputs: "topic: a: b" }, "with.inputs:1:"],
    [{ inputs: "topic=a" }, "must be a map"],
    [{ inputs: "topic: a", args: "-i topic=b" }, "given in `args` too"],
    [{ args: "--modle x" }, "unknown option '--modle'"],
    [{ args: "-i topic=a b" }, '"b" belongs to no flag'],
    [{ args: "-i 'topic=a" }, "ends inside quotes"],
    [{ args: "--approve ship" }, "no run to approve"],
    [{ resume: "maybe" }, "use one of: false, true"],
    [{}, "OPENAI_API_KEY is not set"],
  ])("%j is refused", async (given, message) => {
    const step = await job({ "spec.yaml": chain }).use(given);
    expect(step).toMatchObject({ code: 2, outputs: { status: "failed" } });
    expect(step.commands).toMatchObject([{ name: "error", data: expect.stringContaining(message) }]);
  });

  test("an input that is absent, or null as an issue's empty body is, needs a default", async () => {
    const spec = { inputs: { title: {}, body: {}, label: { default: "" } }, tasks: [{ run: "true" }] };
    const { commands } = await job({ "spec.yaml": spec }).use({ inputs: "body: null\nlabel: null" });
    expect(commands.map(({ data }) => /add `(\w+): VALUE`/.exec(data)[1])).toEqual(["title", "body"]);
  });

  test("inputs keep their spelling, and nothing in inputs or args is run", async () => {
    const inputs = { version: {}, id: {}, count: { type: "number" }, tags: { type: "list" }, code: {}, flag: {} };
    const stdin = Object.keys(inputs).map((name) => `{inputs.${name}}`);
    const { use, path } = job({ "spec.yaml": { inputs, tasks: [{ run: ["cat"], stdin: stdin.join("|") }] } });
    const step = await use({
      inputs: '\ufeffversion: 3.10\r\nid: 007\r\ncount: 2.50\r\ntags: [1.0, 2]\r\ncode: "$(touch ran) `touch ran`"\r\n',
      args: `--quiet \\\n  -i "flag=a  'b' $HOME; $(touch ran) *"`,
    });
    expect(step.outputs.output).toBe(`3.10|007|2.5|["1.0",2]|$(touch ran) \`touch ran\`|a  'b' $HOME; $(touch ran) *`);
    expect(existsSync(path("ran"))).toBe(false);
  });

  test("large inputs arrive whole, and a large result is cut everywhere but in its file", async () => {
    const [near, far] = ["é".repeat(60_000), "&😀".repeat(500_000)];
    const tasks = [{ run: ["cat"], stdin: "{inputs.near}{inputs.far}" }];
    const { use } = job({ "spec.yaml": { inputs: { near: {}, far: {} }, tasks }, "far.txt": far });
    const step = await use({ inputs: `near: ${near}`, args: "-f far=far.txt" });
    expect(resultIn(step).output === near + far).toBe(true);
    expect(step.outputs.output).toMatch(/^é{49000,}\n\[cut here.*\]$/);
    expect(Buffer.byteLength(step.outputs.output)).toBeLessThanOrEqual(100_000);
    expect(Buffer.byteLength(step.summary)).toBeLessThan(2 ** 20);
    expect(step.commands).toMatchObject([{ name: "warning" }]);
  });

  test("the summary of a large run with long failures fits", async () => {
    const server = await modelServer(() => ({ status: 400, error: { message: "&".repeat(590) } }));
    const tasks = Array.from({ length: 900 }, (_, at) => ({ id: `${"t".repeat(50)}${at}`, prompt: "go" }));
    const spec = {
      tasks: [{ id: "big", run: ["cat"], stdin: "&".repeat(300_000) }, ...tasks],
      output: "{tasks.big.output}",
    };
    const { summary } = await job({ "spec.yaml": spec }, server.env).use({ args: "-q --concurrency 50" });
    expect(Buffer.byteLength(summary)).toBeLessThan(2 ** 20);
    for (const part of ["too many to draw", "801 more", "other 200,000 characters"]) expect(summary).toContain(part);
  });

  test("hostile text stays text in the log, the outputs and the summary, and no key gets out", async () => {
    const key = "sk-test-4f9a1c77e2b04d5a8e31";
    const server = await modelServer(() => `${HOSTILE} ${key}`);
    const tasks = [
      { id: "say", prompt: "say" },
      { id: "shout", run: "cat >&2; exit 1", stdin: "{previous}" },
    ];
    const spec = { name: HOSTILE, tasks, output: "{tasks.say.output}" };
    const step = await job({ "spec.yaml": spec }, { ...server.env, OPENAI_API_KEY: key }).use();
    expect(step.outputs).toMatchObject({ status: "failed", output: `${HOSTILE} [redacted]` });
    expect(step.commands).toMatchObject([{ name: "error", title: "Wavework" }]);
    // All that Markdown would read: what lies outside HTML blocks, which end at </pre> or at a blank line.
    const markdown = step.summary.replace(/^<pre>.*?<\/pre>$/gms, "").replace(/^<(h2|p|table)>(.|\n(?!\n))*/gm, "");
    expect(step.summary).toContain("&lt;img");
    expect(step.summary).not.toContain("<img");
    expect(markdown).not.toMatch(/forged|octocat/);
    const files = ["result-file", "report-file"].map((name) => readFileSync(step.outputs[name], "utf8"));
    expect(JSON.stringify([step, files])).not.toContain(key);
  });

  test("a cancelled job leaves a run that a later one resumes, in another folder", async () => {
    const reached = latch();
    let hold = true;
    const server = await modelServer(({ prompt }) => (hold && prompt.startsWith("draft") ? reached.open() : "text"));
    const first = job({ "spec.yaml": chain }, server.env);
    const running = first.next();
    const ending = running.use({ spec: "spec.yaml", resume: "true" });
    await reached.opened;
    running.cancel();
    const cancelled = await ending;
    expect(cancelled).toMatchObject({ code: 130, outputs: { status: "interrupted" } });
    expect(resultIn(cancelled).tasks.facts.status).toBe("done");

    hold = false;
    const later = job({ "spec.yaml": chain, [first.journal()]: first.read(first.journal()) }, server.env);
    const other = await later.use({ resume: "true", inputs: "topic: owls" });
    expect(other.outputs.run).not.toBe(cancelled.outputs.run);
    server.requests.length = 0;
    expect((await later.use({ resume: "true" })).outputs).toMatchObject({ status: "done", run: cancelled.outputs.run });
    expect(server.requests.map(({ prompt }) => prompt)).toEqual(["draft from text"]);
    expect((await later.use({ resume: "true" })).outputs.run).not.toBe(cancelled.outputs.run);
  });

  test("a writer's changes wait with the run, and land in the job that approves them", async () => {
    const tasks = [
      { id: "fix", specialist: "executor", prompt: "Write it." },
      { id: "ask", specialist: "approval", prompt: "Ship it?", needs: "fix" },
    ];
    const fix = [{ tools: [{ name: "write", input: { path: "new.txt", content: "text" } }] }, "Written."];
    const replies = { tasks: { fix }, review: [{ json: { approved: true, findings: [] } }] };
    const { use, path, read } = job({ "spec.yaml": { tasks }, "replies.yaml": replies });
    expect((await use({ args: "--replies replies.yaml" })).summary).toContain("Waiting to land");
    expect(existsSync(path("new.txt"))).toBe(false);
    expect((await use({ resume: "true", args: "--approve ask" })).summary).toContain("Changed 1 file");
    expect(read("new.txt")).toBe("text");
  });

  test("later jobs answer a question, send work back and follow up, as the summary says", async () => {
    const tasks = [
      { id: "ask", specialist: "question", prompt: "Which <b>colour</b>?" },
      { id: "draft", prompt: "Paint it {previous}." },
      { id: "go", needs: "draft", specialist: "approval", redo: "draft" },
    ];
    const replies = { tasks: { draft: ["one", "two", "three"] } };
    const { use } = job({ "spec.yaml": { tasks, output: "{tasks.draft.output}" }, "replies.yaml": replies });
    const later = (args) => use({ resume: "true", args });
    expect((await use({ args: "--replies replies.yaml" })).summary).toMatch(
      /Which &lt;b&gt;colour.*--answer 'ask=YOUR ANSWER'/s,
    );
    await later("--answer 'ask=dark red'");
    expect((await later("--reject go --comment 'too dark'")).summary).toContain(
      "Round 2 of draft: go sent it back: too dark",
    );
    expect((await later("--approve go")).outputs.output).toBe("two");
    await later("--message again");
    expect((await later("--approve go")).outputs.output).toBe("three");
  });

  test("a step with cases evaluates, and the example workflow's second step fails on a regression", async () => {
    const cases = readFileSync(join(repository, "specs/intent.cases.csv"), "utf8");
    const spec = readFileSync(join(repository, "specs/intent.yaml"), "utf8");
    const labelOf = (prompt) => cases.split("\n").find((row) => row.includes(prompt.trim().split("\n").at(-1)));
    const server = await modelServer(({ prompt }) =>
      prompt.includes("Guess") ? "other" : /\w+$/.exec(labelOf(prompt))[0],
    );
    const files = {
      "wavework.config.yaml": { tiers: { balanced: { model: "m", price: { input: 1, output: 1 } } } },
      "package.json": "{}",
      "base/specs/intent.yaml": spec,
      "specs/intent.yaml": spec.replace("Name the intent", "Guess the intent"),
      "specs/intent.cases.csv": cases,
    };
    const { use } = job(files, server.env);
    const { steps } = parse(readFileSync(join(repository, "specs/workflows/eval.yml"), "utf8")).jobs.evaluate;
    const [first, second] = steps.filter(({ id }) => id).map((step) => step.with);
    const base = await use(first);
    expect([base.code, resultIn(base).variants[0].rate]).toEqual([0, 1]);
    const changed = await use({ ...second, args: second.args.replace(/\$\{\{.*\}\}/, base.outputs.run) });
    expect(changed).toMatchObject({ code: 1, outputs: { status: "failed" }, commands: [{ name: "error" }] });
    expect(changed.summary).toContain("worse than the baseline");
    expect(readFileSync(changed.outputs["report-file"], "utf8")).toContain("Regressions");

    const both = await use({ ...first, spec: `${first.spec}\n${second.spec}\n` });
    expect(resultIn(both).variants.map(({ verdict }) => verdict)).toEqual([null, "worse"]);
    expect((await use({ ...first, resume: "true" })).code).toBe(2);
  });

  test("an approval stops one job, and a later one answers it", async () => {
    const tasks = [
      { id: "ask", specialist: "approval", prompt: "Ship it?" },
      { run: "echo shipped", needs: "ask" },
    ];
    const { use } = job({ "spec.yaml": { tasks } });
    expect(await use()).toMatchObject({ code: 3, outputs: { status: "stopped" } });
    expect(await use({ resume: "true", args: "--approve ask" })).toMatchObject({
      code: 0,
      outputs: { output: "shipped" },
    });
  });
}
