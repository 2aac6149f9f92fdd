// A small GitHub runner: enough to run the steps of a workflow's job and of a composite action.
import { spawn } from "node:child_process";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { data, Evaluator, Lexer, Parser } from "@actions/expressions";
import { truthy } from "@actions/expressions/result";
import { parse } from "yaml";
import { commandsIn, outputsIn } from "./runner-log.ts";

const EXPRESSION = /\$\{\{(.*?)\}\}/gs;

function evaluate(text, contexts, { failed = false, cancelled = false } = {}) {
  const status = { always: true, cancelled, failure: failed, success: !failed && !cancelled };
  const functions = Object.entries(status).map(([name, value]) => ({
    name,
    minArgs: 0,
    maxArgs: 0,
    call: () => new data.BooleanData(value),
  }));
  const expression = new Parser(new Lexer(text).lex().tokens, Object.keys(contexts), functions).parse();
  const values = JSON.parse(JSON.stringify(contexts), data.reviver);
  return new Evaluator(expression, values, new Map(functions.map((each) => [each.name, each]))).evaluate();
}

const expand = (text, contexts) =>
  String(text).replace(EXPRESSION, (_, inner) => evaluate(inner, contexts).coerceString());
const expandAll = (map = {}, contexts = {}) =>
  Object.fromEntries(Object.entries(map).map(([name, text]) => [name, expand(text, contexts)]));

function shouldRun(condition = "success()", contexts = {}, status = {}) {
  const text = condition.replace(EXPRESSION, "$1");
  const whole = /(always|cancelled|failure|success)\(/.test(text) ? text : `success() && (${text})`;
  return truthy(evaluate(whole, contexts, status));
}

/** A job on a runner. Every `uses` of a Wavework runs the action in `actionPath`; other actions are passed over. */
export function createJob({ workspace, temp, actionPath, env: jobEnv = {} }) {
  const job = { stdout: "", stderr: "", summary: "", exported: "", commands: [], cancelled: false };
  let current = null;

  async function shell(step, env) {
    if (step.shell !== "bash") throw new Error(`this runner has no shell "${step.shell}"`);
    if (step.run.includes("${{")) throw new Error("an expression inside a script lets its value run as code");
    const folder = mkdtempSync(join(temp, "step-"));
    const names = ["GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY", "GITHUB_ENV", "GITHUB_PATH"];
    const files = Object.fromEntries(names.map((name) => [name, join(folder, name)]));
    for (const file of Object.values(files)) writeFileSync(file, "");
    writeFileSync(join(folder, "step.sh"), step.run);

    current = spawn("bash", ["--noprofile", "--norc", "-eo", "pipefail", join(folder, "step.sh")], {
      cwd: resolve(workspace, step["working-directory"] ?? "."),
      env: { CI: "true", GITHUB_ACTIONS: "true", GITHUB_WORKSPACE: workspace, RUNNER_TEMP: temp, ...env, ...files },
      stdio: ["ignore", "pipe", "pipe"],
    });
    const ended = new Promise((done) => current.on("close", (code, signal) => done(code ?? signal)));
    for (const [name, text] of await Promise.all(
      ["stdout", "stderr"].map(async (name) => [name, Buffer.concat(await current[name].toArray()).toString()]),
    )) {
      job[name] += text;
      job.commands.push(...commandsIn(text));
    }
    const code = await ended;
    const [outputs, summary, ...exported] = Object.values(files).map((file) => readFileSync(file, "utf8"));
    job.summary += summary;
    job.exported += exported.join("");
    return { code, outputs: outputsIn(outputs) };
  }

  async function action(given, env) {
    const manifest = parse(readFileSync(join(actionPath, "action.yml"), "utf8"));
    const unknown = Object.keys(given).find((name) => !manifest.inputs[name]);
    if (unknown) throw new Error(`the action has no input "${unknown}"`);
    const inputs = Object.fromEntries(
      Object.entries(manifest.inputs).map(([name, input]) => [name, given[name] ?? input.default ?? ""]),
    );
    const { code, steps } = await run(manifest.runs.steps, { inputs }, { ...env, GITHUB_ACTION_PATH: actionPath });
    const values = Object.entries(manifest.outputs).map(([name, { value }]) => [name, expand(value, { steps })]);
    return { code, outputs: Object.fromEntries(values) };
  }

  /** Gives the exit code of the first step that failed, and each step's outputs. */
  async function run(list, given = {}, outerEnv = jobEnv) {
    const steps = {};
    const contexts = { ...given, steps };
    let code = 0;
    for (const step of list) {
      if (step.uses && !step.uses.includes("/wavework@")) continue;
      if (!shouldRun(step.if, contexts, { failed: code !== 0, cancelled: job.cancelled })) continue;
      const env = { ...outerEnv, ...expandAll(step.env, contexts) };
      const ended = await (step.uses ? action(expandAll(step.with, contexts), env) : shell(step, env));
      if (step.id) steps[step.id] = ended;
      code ||= ended.code;
    }
    return { code, steps };
  }

  /** Signals only the step's own process, and kills it after the 7.5 s that a runner allows SIGINT. */
  function cancel() {
    const step = current;
    job.cancelled = true;
    step.kill("SIGINT");
    const timer = setTimeout(() => step.kill("SIGKILL"), 7500);
    step.on("close", () => clearTimeout(timer));
  }

  return {
    run: async (steps, contexts) => ({ ...(await run(steps, contexts)), ...job }),
    /** Runs the action as a step with this `with`. */
    use: async (given) => ({ ...(await action(given, jobEnv)), ...job }),
    cancel,
    stop: () => current?.kill("SIGKILL"),
  };
}
