import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { stringify } from "yaml";
import { promptFor, toSpec } from "../support/graph.mjs";
import { cli, npmInstall } from "../support/project.mjs";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const asJson = (graph) => ({ "graph.json": JSON.stringify(graph) });

function asGraphAi({ tasks, concurrency, streamed }) {
  const nodes = tasks.map((task) => {
    const inputs = task.needs.map((id) => `\${:${id}.text}`);
    const params = streamed ? { stream: true } : undefined;
    return [task.id, { agent: "openAIAgent", params, inputs: { prompt: promptFor(task, inputs) } }];
  });
  return { "graphai.yaml": stringify({ version: 0.5, concurrency, nodes: Object.fromEntries(nodes) }) };
}

const CHAT = "/v1/chat/completions";

function wavework(title, api, path, ...flags) {
  const files = (graph) => ({ "spec.yaml": `providers:\n  openai: { api: ${api} }\n${toSpec(graph)}` });
  return { title, isOurs: true, path, files, args: [cli, "run", "spec.yaml", ...flags] };
}

const peer = (title, files, folder) => ({ title, path: CHAT, files, folder, args: [here(`${folder}/run.mjs`)] });

/**
 * Each runs as `node ...args`, and sends its requests to `path`. Its `files` are written before the clock starts;
 * reading them is timed. Wavework always streams, and the others do if the graph is `streamed`.
 */
export const contenders = {
  chat: wavework("Chat", "chat", CHAT),
  responses: wavework("Responses", "responses", "/v1/responses"),
  eager: wavework("Chat, eager", "chat", CHAT, "--schedule", "eager"),
  graphai: peer("GraphAI", asGraphAi, "graphai"),
  langgraph: peer("LangGraph.js", asJson, "langgraph"),
  floor: { title: "Floor", path: CHAT, files: asJson, args: [here("floor.mjs")] },
};

/** Installs a peer beside its driver, unless it is there already, and returns the folder of its packages. */
export function installPeer(name) {
  const packages = here(`${name}/node_modules`);
  if (!existsSync(`${packages}/.package-lock.json`)) {
    console.error(`Installing ${name} into bench/peers…`);
    npmInstall(here(name));
  }
  return packages;
}
