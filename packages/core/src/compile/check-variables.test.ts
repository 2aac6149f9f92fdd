// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are other tools' variables
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { compile, mistakes, options } from "../../../../test/support/specs.ts";
import { programFromText } from "./load-program.ts";
import { escapePlaceholders } from "./placeholders.ts";

const tasks = [{ prompt: "Go." }];
const instructing = (instructions) => ({ specialists: { s: { instructions } }, tasks });
const instructionsOf = async (text) => (await compile(instructing(text))).specialists.get("s").instructions;

test.each([
  "${env.TEAM}",
  "${env:TEAM}",
  "${env.team}",
  "${env.TEAM:-core}",
  "${{ env.TEAM }}",
  "${{secrets.TEAM}}",
  "${{ vars.TEAM }}",
  "{{ env.TEAM }}",
  "{{ $env.TEAM }}",
  "{{ env_var('TEAM') }}",
  "{env.TEAM}",
  "{ env: TEAM }",
])("%s in instructions is a mistake, unless it is escaped", async (variable) => {
  const text = `You work for ${variable}.`;
  expect(await mistakes(instructing(text))).toEqual([expect.stringContaining(`${variable} is not filled in`)]);
  expect(await instructionsOf(escapePlaceholders(text, {}))).toEqual([text]);
});

test.each([
  { goal: "Help ${env.TEAM}." },
  { tasks, output: "For ${env.TEAM}" },
  { tasks: [{ prompt: "Go.", save: "out/${env.TEAM}.md" }] },
  { tasks: [{ prompt: "Go.", check: { contains: "${env.TEAM}" } }] },
  { tasks: [{ run: 'echo "${env.TEAM}"' }] },
  { tasks: [{ run: "echo '${{ env.TEAM }}'" }] },
  { tasks: [{ run: ["echo", "${env.TEAM}"] }] },
  { tasks: [{ run: "env", env: { A: "${TEAM}" } }] },
  { tasks: [{ run: "env", env: { TEAM: "$TEAM" } }] },
  { tasks, inputs: { team: { default: "${env.TEAM}" } } },
  { tasks, tiers: { fast: "${MODEL:-small}" } },
  { tasks, mcp: { files: { command: "serve", args: ["${ROOT}"] } } },
])("a variable is reported in %j", async (spec) => {
  expect(await mistakes(spec)).toEqual([expect.stringContaining("is not filled in")]);
});

test.each([
  "Explain `${env.TEAM}` in this pom.",
  "Review this:\n```js\nconst url = `${env.API_URL}/v1`;\nlog({env: NODE_ENV});\n```",
  "Write a workflow that publishes with ${{ secrets.NPM_TOKEN }}.",
  "Why does echo ${HOME}/bin or $PATH or ${name:-x} or $env:TEAM fail?",
  "Is ${process.env.TEAM} safe, with { env: production } and {vars.name}?",
])("%j is about code, and stays as it is", async (text) => {
  expect(await instructionsOf(text)).toEqual([text]);
});

test.each(['echo "${TEAM}"', "jq -n '{env: FOO}'", "sed 's/${env.TEAM}/a/' pom.xml"])(
  "%s is shell text",
  async (run) => {
    expect(await mistakes({ tasks: [{ run }] })).toEqual([]);
  },
);

test("a dollar sign before a word that names no variable is text", async () => {
  expect(await mistakes({ tasks, inputs: { ticker: { default: "$TSLA" } } })).toEqual([]);
});

test("a shell's variable in prose gets a notice only if it is set", async () => {
  const text = stringify(instructing("You work for ${TEAM}, in ${HOME}, on `${TEAM}` and ${OTHER}."));
  const { notices } = await programFromText({ file: "s.yaml", text }, { ...options, env: { TEAM: "a", HOME: "/h" } });
  expect(notices).toEqual([expect.stringContaining("${TEAM} in specialists.s.instructions stays as it is")]);
});
