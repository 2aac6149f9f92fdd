import { staged } from "../support/answers.ts";

export const EVAL = "eval spec.yaml --cases cases.csv";

export const TIERS = {
  fast: { model: "small", price: { input: 100, output: 100 } },
  balanced: { model: "middle", price: { input: 500, output: 500 } },
  powerful: { model: "large", price: { input: 2000, output: 2000 } },
};

/** What one call of the model server's costs on each tier. */
export const PRICE = { small: 0.0015, middle: 0.0075, large: 0.03 };

export const SPEC = {
  inputs: { n: {} },
  tiers: TIERS,
  tasks: [{ id: "name", prompt: "Name {inputs.n}" }],
  expect: [{ equals: "{case.label}" }],
};

export const casesCsv = (count) => `n,label\n${Array.from({ length: count }, (_, n) => `${n},label-${n}\n`).join("")}`;
export const numberIn = ({ brief }) => Number(/Name (\d+)/.exec(brief)[1]);
export const right = (request) => `label-${numberIn(request)}`;
export const isJudge = ({ text }) => text.includes("You score one test case");

/** A project with a spec and its cases, whose model by default answers every case rightly. */
export async function evaluation({ spec = {}, answer = right, cases = 4, files = {} } = {}) {
  const p = await staged({ ...SPEC, ...spec }, answer, { "cases.csv": casesCsv(cases), ...files });
  return { ...p, results: async () => (await p.run("results")).stdout.trim().split("\n").map(JSON.parse) };
}
