// The parts of the JSON Schemas that the judge and the supervisor answer in.

export const TEXT = { type: "string" };
export const TEXTS = { type: "array", items: TEXT };

/** The schema that is asked for: an object with exactly these properties. */
export const objectOf = (properties: Record<string, object>) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

/** The schema that is accepted: other properties do no harm, and those with a default may be left out. */
export const looseObjectOf = (properties: Record<string, object>, defaults: Record<string, unknown> = {}) => ({
  type: "object",
  properties: Object.fromEntries(
    Object.entries(properties).map(([name, schema]) => [
      name,
      name in defaults ? { ...schema, default: defaults[name] } : schema,
    ]),
  ),
  required: Object.keys(properties).filter((name) => !(name in defaults)),
});

/** The reason comes first, so that the model gives it before it commits to a verdict. */
const VERDICT = { task: TEXT, reason: TEXT, pass: { type: "boolean" } };

export const VERDICTS = {
  asked: { type: "array", items: objectOf(VERDICT) },
  accepted: { type: "array", items: looseObjectOf(VERDICT, { reason: "" }) },
};
