import { parseJson, stringifyJson } from "@wavework/sdk";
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
  [{ format: "time" }, "09:30:00", "25:30:00"],
  [{ format: "time" }, "09:30:00.5+01:00", "half past nine"],
  [{ format: "date-time" }, "2027-01-02T09:30:00", "2027-01-02"],
  [{ gt: 1, le: 2 }, 2, 1],
  [{ format: "duration" }, "-PT1.5S", "P"],
  [{ pattern: "(?i)\\A(?P<word>ab)\\Z" }, "AB", "AabZ"],
  [{ minimum: 1, exclusiveMinimum: true, maximum: 2, exclusiveMaximum: false }, 2, 1],
  [{ type: "string", enum: ["a"], nullable: true, example: "a" }, null, "b"],
  [{ $ref: "#/components/schemas/N", nullable: true, components: { schemas: { N: { type: "number" } } } }, null, "a"],
  [
    {
      id: "http://a.test/root",
      items: { id: "http://a.test/item", allOf: [{ $ref: "#/definitions/n" }] },
      definitions: { n: { type: "number" } },
    },
    [1],
    ["a"],
  ],
  [{ items: { $ref: "#n" }, definitions: { n: { id: "#n", type: "number" } } }, [1], ["a"]],
  [{ properties: { id: { type: "number" }, nullable: { const: { id: 1 } } } }, { nullable: { id: 1 } }, { id: "a" }],
])("%j", async (schema, good, bad) => {
  const validate = await validatorFor(schema);
  expect(validate(good)).toEqual([]);
  expect(validate(bad)).not.toEqual([]);
});

test.each([
  ['{"type": "integer"}', "1234567890123456789", "1234567890123456789.5"],
  ['{"type": "number"}', "1e400", '"1"'],
  ['{"items": {"type": ["object", "string"]}}', "[{}]", "[1234567890123456789]"],
  ['{"const": 1234567890123456789}', "1234567890123456789.0", "1234567890123456788"],
  ['{"enum": [{"id": 1234567890123456789}]}', '{"id": 1234567890123456789}', '{"id": 1234567890123456788}'],
  ['{"enum": [9007199254740992]}', "9007199254740992", "9007199254740993"],
  ['{"maximum": 9223372036854775807}', "9223372036854775807", "9223372036854775808"],
  ['{"items": {"exclusiveMinimum": 1}}', "[1.00000000000000000001]", "[0.99999999999999999999]"],
  ['{"multipleOf": 2}', "1234567890123456788", "1234567890123456789"],
  ['{"uniqueItems": true}', "[1234567890123456789, 1234567890123456788]", "[1234567890123456789, 1234567890123456789]"],
  ['{"maxLength": 9223372036854775807, "minLength": 1}', '"a"', '""'],
  [
    '{"properties": {"n": {"minimum": 0}, "next": {"$ref": "#"}}}',
    '{"next": {"n": 1234567890123456789}}',
    '{"next": {"n": -1234567890123456789}}',
  ],
])("long numbers under %s", async (schema, good, bad) => {
  const validate = await validatorFor(parseJson(schema));
  expect(validate(parseJson(good))).toEqual([]);
  expect(validate(parseJson(bad))).not.toEqual([]);
});

test("a long number is named exactly, and stays exact beside a default", async () => {
  const validate = await validatorFor(
    { properties: { id: { type: "string" }, n: { default: 3 } } },
    { defaults: true },
  );
  const value = parseJson('{"id": 1234567890123456789}');
  expect(validate(value)).toEqual(["id must be of type string, not 1234567890123456789"]);
  expect(stringifyJson(value)).toBe('{"id":1234567890123456789,"n":3}');
});

const BACKTRACKING = "^(\\w+\\s?)+$";
const TITLE = `${"word".repeat(19)}!`;
test.each([
  [{ items: { pattern: BACKTRACKING } }, [TITLE], BACKTRACKING],
  [{ patternProperties: { [BACKTRACKING]: {} }, additionalProperties: false }, { [TITLE]: 1 }, BACKTRACKING],
  [{ format: "url" }, `http://${"a".repeat(60)}${":a".repeat(60_000)} `, "the schema's formats"],
])("%j fails a value on which it backtracks, and goes on working", async (schema, value, culprit) => {
  const validate = await validatorFor(schema);
  expect(validate(value)).toEqual([expect.stringContaining(culprit)]);
  expect(validate(1)).toEqual([]);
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
    expect((await validatorFor(written))(value).length === 0).toBe((await compileSchema(written))(value).length === 0);
  });
  await fc.assert(property, { seed: 6, numRuns: 500 });
  expect(passed).toBeGreaterThan(100);
});
