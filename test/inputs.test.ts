import { expect, test } from "vitest";
import { project } from "./support/project.ts";

const ID = "1234567890123456789";

test("long numbers and codes reach a command exactly, from flags and from files", async () => {
  const inputs = { n: { type: "number" }, map: { type: "object" }, rows: { type: "list" } };
  const { run } = project({
    "s.yaml": { inputs, tasks: [{ run: "cat", stdin: "{inputs.n} {inputs.map} {inputs.rows.0.id}" }] },
    "rows.jsonl": `{"id": ${ID}}\n{"id": 2}\n`,
  });
  const { stdout } = await run([
    "run",
    "s.yaml",
    "-i",
    `n=${ID}`,
    "-i",
    `map={id: ${ID}, zip: 00501}`,
    "-f",
    "rows=rows.jsonl",
  ]);
  expect(stdout).toBe(`${ID} {"id":${ID},"zip":"00501"} ${ID}\n`);
});

test("standard input that is not UTF-8 is refused, as a file is", async () => {
  const { run } = project({ "s.yaml": { inputs: { a: {} }, tasks: [{ run: "cat", stdin: "{inputs.a}" }] } });
  const { code, stderr } = await run("run s.yaml -f a=-", { stdin: Buffer.from("Müller", "latin1") });
  expect(stderr).toContain("standard input: it is not UTF-8 text");
  expect(code).toBe(2);
});

test("a condition holds for an answer that ends in a line feed", async () => {
  const tasks = [
    { id: "a", prompt: "Is it urgent?" },
    { if: "tasks.a.output == 'urgent'", run: "echo paged" },
  ];
  const { run } = project({ "s.yaml": { tasks }, "r.yaml": { tasks: { a: "urgent\n" } } });
  expect((await run("run s.yaml --replies r.yaml")).stdout).toBe("paged\n");
});

test("an answer on which the schema's pattern backtracks fails its task", async () => {
  const schema = { type: "object", properties: { title: { type: "string", pattern: "^(\\w+\\s?)+$" } } };
  const reply = { json: { title: `${"word".repeat(19)}!` } };
  const { json } = project({
    "s.yaml": { tasks: [{ id: "a", prompt: "Name it.", schema, retries: 0 }] },
    "r.yaml": { tasks: { a: Array(4).fill(reply) } },
  });
  const { code, tasks } = await json("run s.yaml --replies r.yaml");
  expect(tasks.a.reason).toContain("takes too long to check against the pattern");
  expect(code).toBe(1);
});

test("a schema as Pydantic writes it is taken, and holds the answer", async () => {
  const pet = (kind) => ({ type: "object", properties: { kind: { const: kind } }, required: ["kind"] });
  const schema = {
    $defs: { Cat: pet("cat"), Dog: pet("dog") },
    type: "object",
    properties: {
      at: { type: "string", format: "time", example: "08:00:00" },
      pet: {
        discriminator: { propertyName: "kind", mapping: { cat: "#/$defs/Cat", dog: "#/$defs/Dog" } },
        oneOf: [{ $ref: "#/$defs/Cat" }, { $ref: "#/$defs/Dog" }],
      },
    },
  };
  const answer = (kind) => ({ at: "09:30:00", pet: { kind } });
  const { json } = project({
    "s.yaml": { tasks: [{ id: "a", prompt: "Book a visit.", schema }] },
    "r.yaml": { tasks: { a: [{ json: answer("eel") }, { json: answer("dog") }] } },
  });
  expect((await json("run s.yaml --replies r.yaml")).output).toEqual(answer("dog"));
});
