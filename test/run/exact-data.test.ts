import { existsSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { call, staged } from "../support/answers.ts";
import { project } from "../support/project.ts";

const ID = "1234567890123456789";
const RECORD = `{"id":${ID},"price":0.10000000000000000001}`;
const schema = { type: "object", properties: { id: { type: "integer" } }, required: ["id"] };

describe("a long number", () => {
  test.each([
    ["an answer", { prompt: "Find it." }],
    ["a command's output", { run: `echo '${RECORD}'` }],
  ])("in %s is exact in files, commands and results, across a resume", async (_, source) => {
    const tasks = [
      { id: "find", ...source, schema, save: "found.json" },
      { id: "go", needs: "find", specialist: "approval" },
      { needs: "go", run: ["echo", "{tasks.find.output.id}", "{tasks.find.output}"] },
    ];
    const p = await staged({ tasks }, () => RECORD);
    expect((await p.run("run spec.yaml --json")).stdout).toContain(`"id": ${ID},`);
    expect(p.read("found.json")).toBe(`{\n  "id": ${ID},\n  "price": 0.10000000000000000001\n}\n`);
    expect((await p.run("resume --approve go")).stdout).toBe(`${ID} ${RECORD}\n`);
    expect((await p.run("show find")).stdout).toContain(`"id": ${ID},`);
  });

  test("tells two items apart, and reaches a tool and a recording", async () => {
    const plugin = `export default { name: "p", apiVersion: 1, tools: { look: { description: "Looks.", readOnly: true,
      input: { type: "object", properties: { id: { type: "integer" } } }, run: ({ id }) => ({ saw: id }) } } };`;
    const spec = {
      plugins: ["./p.mjs"],
      specialists: { looker: { tools: ["look"] } },
      tasks: [
        { id: "ids", run: `echo '[${ID},${ID.slice(0, -1)}8]'`, schema: { type: "array" } },
        { for_each: "tasks.ids.output", specialist: "looker", prompt: "{item}" },
      ],
    };
    const p = await staged(spec, ({ prompt, results }) => results[0] ?? call("look", `{"id":${prompt}}`), {
      "p.mjs": plugin,
    });
    const expected = [`{"saw":${ID}}`, `{"saw":${ID.slice(0, -1)}8}`];
    expect((await p.json("run spec.yaml --record r.yaml")).output).toEqual(expected);
    expect((await p.json("run spec.yaml --replies r.yaml")).output).toEqual(expected);
  });

  test("is exact in a batch's columns and results", async () => {
    const spec = { inputs: { order: { type: "object" } }, tasks: [{ prompt: "{inputs.order}", schema }] };
    const p = await staged(spec, ({ prompt }) => prompt, { "rows.jsonl": `{"order":${RECORD}}\n` });
    await p.run("fanout spec.yaml --items rows.jsonl --wait");
    expect((await p.run("results")).stdout).toBe(
      `{"order":${RECORD},"status":"done","reason":null,"output":${RECORD}}\n`,
    );
    expect((await p.run("results --format csv")).stdout.match(new RegExp(ID, "g"))).toHaveLength(2);
  });
});

describe("a command's output that is not UTF-8", () => {
  const files = { "old.txt": Buffer.from("caf\xe9\n", "latin1"), "old.gz": gzipSync("text") };

  test.each([
    [
      "saved",
      [
        { run: "cat old.txt", save: "new" },
        { needs: "task-1", run: "true" },
      ],
    ],
    ["saved from a binary file", [{ run: "cat old.gz", save: "new" }]],
    ["handed to a command", [{ run: "cat old.txt" }, { run: "cat > new", stdin: "{previous}" }]],
    ["handed down a chain", [{ chain: [{ run: "cat old.txt" }, { run: "cat > new", stdin: "{previous}" }] }]],
    ["the result", [{ run: "cat old.txt" }]],
  ])("fails its task if it is %s", async (_, tasks) => {
    const p = project({ "spec.yaml": { tasks }, ...files });
    expect(await p.json("run spec.yaml")).toMatchObject({ code: 1, reason: expect.stringContaining("not UTF-8") });
    expect(existsSync(p.path("new"))).toBe(false);
  });

  test("does no harm as a log that nothing reads", async () => {
    const p = project({
      "spec.yaml": { tasks: [{ run: "cat old.txt" }, { needs: "task-1", run: "echo ok" }] },
      ...files,
    });
    expect(await p.run("run spec.yaml")).toMatchObject({ code: 0, stdout: "ok\n" });
  });
});
