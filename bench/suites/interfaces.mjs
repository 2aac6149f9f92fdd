// Every way in, on a small and a large job: the commands, the same calls from a program, and the Action.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chosen, medians, ratio, table } from "../support/figures.mjs";
import { checkCalls, toSpec } from "../support/graph.mjs";
import { timeNode } from "../support/process.mjs";
import { cli, repository, withProject } from "../support/project.mjs";
import { withServer } from "../support/server.mjs";
import { grid, upTo } from "../support/workloads.mjs";

const sizes = { "10-tasks": () => grid(2, 5), "10000-tasks": () => grid(200, 50, { parents: upTo(3) }) };

const library = JSON.stringify(pathToFileURL(join(repository, "dist/index.mjs")));
const command = (line) => [line, [cli, ...line.split(" ")]];
const call = (code) => [code, ["--input-type=module", "-e", `await (await import(${library})).${code}`]];

/** In order: those after `run` work on the run that it left. */
const steps = [
  command("validate spec.yaml"),
  command("plan spec.yaml"),
  command("run spec.yaml"),
  command("runs"),
  command("show"),
  command("show --json"),
  command("report -o report.html"),
  command("resume"),
  call('validate("spec.yaml")'),
  call('plan("spec.yaml")'),
  call("resume()"),
  call('run("spec.yaml")'),
  ["action", [cli, "action"]],
];

/** What the Action's second step is given. Its first builds Wavework, once a job. */
const asRunner = (cwd) => ({
  GITHUB_ACTIONS: "true",
  GITHUB_OUTPUT: join(cwd, "output"),
  GITHUB_STEP_SUMMARY: join(cwd, "summary"),
  RUNNER_TEMP: cwd,
  WAVEWORK_ACTION_SPEC: "spec.yaml",
});

function measure(graph, runs, { env, takeStats }) {
  return withProject({ "spec.yaml": toSpec(graph) }, (cwd) => {
    const measures = steps.map(([name, args], index) => async () => {
      if (index === 0) await rm(join(cwd, ".wavework"), { recursive: true, force: true });
      const figures = await timeNode(args, { cwd, env: name === "action" ? { ...env, ...asRunner(cwd) } : env });
      checkCalls(/^(run|action)\b/.test(name) ? graph : { tasks: [] }, await takeStats());
      return figures;
    });
    return medians(runs, measures);
  });
}

export default ({ runs, only }) =>
  withServer(async (server) => {
    for (const [size, make] of chosen(sizes, only)) {
      const figures = await measure(make(), runs, server);
      const running = figures[steps.findIndex(([name]) => name === "run spec.yaml")];
      table(
        [size, "Wall ms", "Peak MiB", "÷ run (resume: ≤ 1)"],
        steps.map(([name], index) => {
          const { wallMs, rssMb } = figures[index];
          return [`\`${name}\``, wallMs, rssMb, ratio(wallMs, running.wallMs, name === "resume" ? 1 : undefined)];
        }),
      );
    }
  });
