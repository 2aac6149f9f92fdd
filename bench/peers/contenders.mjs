import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { stringify } from "yaml";
import { promptFor, toSpec } from "../support/graph.mjs";
import { cli } from "../support/project.mjs";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const asJson = (graph) => ({ "graph.json": JSON.stringify(graph) });
const asSpec = (graph) => ({ "spec.yaml": toSpec(graph) });

function asGraphAi({ tasks, concurrency }) {
  const nodes = tasks.map((task) => {
    const inputs = task.needs.map((id) => `\${:${id}.text}`);
    return [task.id, { agent: "openAIAgent", inputs: { prompt: promptFor(task, inputs) } }];
  });
  return { "graphai.yaml": stringify({ version: 0.5, concurrency, nodes: Object.fromEntries(nodes) }) };
}

/** Each runs as `node ...args`. Its `files` are written before the clock starts; reading them is timed. */
export const contenders = {
  Wavework: { files: asSpec, args: [cli, "run", "spec.yaml"] },
  "Wavework, eager": { files: asSpec, args: [cli, "run", "spec.yaml", "--schedule", "eager"] },
  GraphAI: { files: asGraphAi, args: [here("graphai/run.mjs")] },
  "LangGraph.js": { files: asJson, args: [here("langgraph/run.mjs")] },
  Floor: { files: asJson, args: [here("floor.mjs")] },
};

/** Installs a peer beside its driver, unless it is there already, and returns the folder of its packages. */
export function installPeer(name) {
  const packages = here(`${name}/node_modules`);
  if (!existsSync(`${packages}/.package-lock.json`)) {
    console.error(`Installing ${name} into bench/peers…`);
    const flags = ["--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
    execFileSync("npm", ["install", "--prefix", here(name), ...flags], { stdio: ["ignore", "ignore", "inherit"] });
  }
  return packages;
}
