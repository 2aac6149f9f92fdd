// What a task's `schema` may say: the keywords of draft-04 to 2020-12 and of OpenAPI, and no others.
// The build makes a validator of it.

const schema = { $ref: "#" };
const schemas = { type: "array", minItems: 1, items: schema };
const schemaMap = { type: "object", additionalProperties: schema };
const names = { type: "array", items: { type: "string" } };
const typeName = { enum: ["string", "number", "integer", "boolean", "array", "object", "null"] };
const UNDER_PROPERTIES = "names the schema itself; a field called id goes under properties";

const each = (keywords: string, rule: object) => keywords.split(" ").map((keyword) => [keyword, rule]);
const listOr = (one: object, list: object) => ({
  allOf: [
    { if: { type: "array" }, else: one },
    { if: { not: { type: "array" } }, else: list },
  ],
});

export const metaSchema = {
  title: "JSON Schema",
  type: ["object", "boolean"],
  additionalProperties: false,
  patternProperties: { "^x-": {} },
  properties: Object.fromEntries([
    ["type", listOr(typeName, { minItems: 1, items: typeName })],
    ["items", listOr(schema, schemas)],
    ["enum", { type: "array", minItems: 1 }],
    ["examples", { type: "array" }],
    ["required", names],
    ["multipleOf", { type: "number", exclusiveMinimum: 0 }],
    ["dependentRequired", { type: "object", additionalProperties: names }],
    ["dependencies", { type: "object", additionalProperties: listOr(schema, names) }],
    ...each("const default example gt ge lt le", {}),
    ...each("discriminator xml externalDocs", { type: ["object", "string"] }),
    // A type's name here is a field called id that is missing its `properties`.
    ["id", { type: "string", pattern: `^(?!(${typeName.enum.join("|")})$)`, patternErrorMessage: UNDER_PROPERTIES }],
    ["components", { type: "object", properties: { schemas: schemaMap } }],
    ...each("title description pattern format contentEncoding contentMediaType", { type: "string" }),
    ...each("$schema $id $ref $comment $anchor $dynamicAnchor $dynamicRef", { type: "string" }),
    ...each("uniqueItems readOnly writeOnly deprecated nullable", { type: "boolean" }),
    ...each("minimum maximum", { type: "number" }),
    ...each("exclusiveMinimum exclusiveMaximum", { type: ["number", "boolean"] }),
    ...each("minLength maxLength minItems maxItems minProperties maxProperties minContains maxContains", {
      type: "integer",
      minimum: 0,
    }),
    ...each("properties patternProperties dependentSchemas $defs definitions", schemaMap),
    ...each("allOf anyOf oneOf prefixItems", schemas),
    ...each("not if then else contains propertyNames additionalProperties additionalItems", schema),
    ...each("unevaluatedProperties unevaluatedItems contentSchema", schema),
  ]),
};
