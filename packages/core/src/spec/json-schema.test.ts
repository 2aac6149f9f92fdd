import fc from "fast-check";
import { expect, test } from "vitest";
import { createProblems } from "../diagnostics/problems.ts";
import { checkSchema } from "./check-schema.ts";
import { compileSchema, validatorFor } from "./json-schema.ts";
import { fromValue } from "./source.ts";

test("messages name the path and the cause", async () => {
  const row = {
    type: "object",
    properties: { n: { type: "integer" }, kind: { enum: ["a"] } },
    required: ["constructor"],
    additionalProperties: false,
  };
  expect(
    (await validatorFor({ properties: { rows: { items: row } } }))({ rows: [{ n: "1", kind: "b", more: 1 }] }),
  ).toEqual([
    'rows[0] must have the property "constructor"',
    'rows[0] must not have the property "more"',
    'rows[0].n must be of type integer, not "1"',
    'rows[0].kind must be one of ["a"], not "b"',
  ]);
});

test("defaults are filled in only when asked for", async () => {
  const schema = { properties: { n: { default: 3 } } };
  const [plain, filled] = [{}, {}];
  (await validatorFor(schema))(plain);
  (await validatorFor(schema, { defaults: true }))(filled);
  expect([plain, filled]).toEqual([{}, { n: 3 }]);
});

test.each([
  [{ $schema: "http://json-schema.org/draft-07/schema#", items: [{ type: "string" }] }, ["a"], [1]],
  [
    { $schema: "https://json-schema.org/draft/2019-09/schema", dependentRequired: { a: ["b"] } },
    { a: 1, b: 1 },
    { a: 1 },
  ],
  [
    { $schema: "https://json-schema.org/draft/2020-12/schema", prefixItems: [{ type: "string" }], items: false },
    ["a"],
    ["a", 1],
  ],
  [{ id: "old", "x-ui": 1, widget: "date", format: "date" }, "2027-01-02", "soon"],
  [{ format: "its-own", pattern: "^a\\_\\-b$" }, "a_-b", "ab"],
  [{ anyOf: [{ type: "string" }, { type: "null" }] }, null, 1],
  [{ oneOf: [{ type: "number" }, { type: "integer" }] }, 0.5, 1],
  [{ multipleOf: 0.01 }, 19.99, 19.995],
])("%j", async (schema, good, bad) => {
  const validate = await validatorFor(schema);
  expect(validate(good)).toEqual([]);
  expect(validate(bad)).not.toEqual([]);
});

test("a schema that passes at load compiles, and an invalid value always has a message", async () => {
  const { schema } = fc.letrec((tie) => {
    const inner = fc.oneof({ maxDepth: 2 }, fc.constantFrom(true, false, {}, { type: "string" }), tie("schema"));
    const list = fc.array(inner, { minLength: 1, maxLength: 2 });
    const map = fc.dictionary(fc.constantFrom("a", "b/c", "d e"), inner, { maxKeys: 2, noNullPrototype: true });
    const entry = (names, value) => fc.tuple(fc.constantFrom(...names.split(" ")), value);
    const entries = fc.oneof(
      entry(
        "not if then else items contains additionalProperties additionalItems propertyNames unevaluatedProperties",
        inner,
      ),
      entry("anyOf oneOf allOf items prefixItems", list),
      entry("properties $defs patternProperties dependencies dependentSchemas", map),
      entry(
        "$ref",
        fc.constantFrom(
          "#",
          "#/$defs/a",
          "#/$defs/b~1c",
          "#/$defs/d e",
          "#/$defs/d%20e",
          "#/items",
          "#/anyOf/0",
          "other",
        ),
      ),
      entry("type pattern format $id $anchor $schema", fc.constantFrom("string", "array", "(", "\\_", "a b")),
      entry("enum const required minimum minContains x-a", fc.constantFrom([], ["a"], 1, null, { $id: "a b" })),
    );
    return { schema: fc.array(entries, { maxLength: 3 }).map(Object.fromEntries) };
  });
  let passed = 0;
  const property = fc.asyncProperty(schema, fc.jsonValue({ maxDepth: 2 }), async (written, value) => {
    const problems = createProblems();
    await checkSchema(written, fromValue("s.yaml", written, problems).at);
    if (problems.list().length > 0) return;
    passed++;
    expect((await validatorFor(written))(value).length === 0).toBe((await compileSchema(written))(value));
  });
  await fc.assert(property, { seed: 6, numRuns: 500 });
  expect(passed).toBeGreaterThan(100);
});
