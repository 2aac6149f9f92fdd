// The same graphs over Responses, which OpenAI itself is sent by default, and over Chat Completions.
import { chosen, medians, ratio, table } from "../support/figures.mjs";
import { checkCalls, toSpec } from "../support/graph.mjs";
import { timeCli } from "../support/process.mjs";
import { withProject } from "../support/project.mjs";
import { withServer } from "../support/server.mjs";
import { workloads } from "../support/workloads.mjs";

const PATHS = { responses: "/v1/responses", chat: "/v1/chat/completions" };
const NAMES = ["one", "chain-200", "wide-1000", "layered-10000", "large-replies-200"];
const cases = Object.fromEntries(NAMES.map((name) => [name, workloads[name]]));

function measure(api, graph, { env, takeStats }) {
  const spec = `providers:\n  openai: { api: ${api} }\n${toSpec(graph)}`;
  return withProject({ "spec.yaml": spec }, async (cwd) => {
    const figures = await timeCli(["run", "spec.yaml"], { cwd, env });
    const stats = await takeStats();
    checkCalls(graph, stats);
    if (stats.requestsByPath[PATHS[api]] !== stats.requests) throw new Error(`not every request went to ${PATHS[api]}`);
    return figures;
  });
}

export default ({ runs, only }) =>
  withServer(async (server) => {
    const rows = [];
    for (const [name, make] of chosen(cases, only)) {
      const graph = make();
      const measures = Object.keys(PATHS).map((api) => () => measure(api, graph, server));
      const [responses, chat] = await medians(runs, measures);
      rows.push([
        name,
        responses.wallMs,
        chat.wallMs,
        ratio(responses.wallMs, chat.wallMs),
        responses.rssMb,
        chat.rssMb,
      ]);
    }
    table(["Workload", "Responses, ms", "Chat, ms", "Responses ÷ Chat", "Responses, MiB", "Chat, MiB"], rows);
  });
