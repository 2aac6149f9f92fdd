import { stringify } from "yaml";
import { builtins } from "../../packages/core/src/api/builtins.ts";
import { programFromText } from "../../packages/core/src/compile/load-program.ts";

const critic = {
  description: "A type with options.",
  input: {
    type: "object",
    properties: { limit: { type: "integer" }, tone: { type: "string", enum: ["dry", "warm"] } },
  },
  run: () => ({ output: "" }),
};

export const options = {
  plugins: [...builtins({}), { name: "critic", apiVersion: 1, subagents: { critic } }],
  env: {},
};

/** The program of a spec, given as text or as a value. */
export const compile = (spec) =>
  programFromText({ file: "spec.yaml", text: typeof spec === "string" ? spec : stringify(spec) }, options);

/** Each of a spec's diagnostics as `LINE:COLUMN MESSAGE`. */
export const mistakes = (spec) =>
  compile(spec).then(
    () => [],
    ({ diagnostics }) => diagnostics.map(({ place, message }) => `${place.line}:${place.column} ${message}`),
  );

/** A scope in which these tasks are done and any other was skipped. */
export const scopeOf = (outputs = {}, inputs = {}) => ({
  inputs,
  task: (id) =>
    Object.hasOwn(outputs, id) ? { status: "done", output: outputs[id] } : { status: "skipped", output: "" },
});
