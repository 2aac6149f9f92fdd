import { providers } from "../../packages/plugins/src/providers/plugin.ts";
import { serve } from "../support/model-server.ts";

export const sse = (...events) =>
  events.map((data) => `data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`).join("");
export const delta = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });
export const said = (content) => sse(delta({ content }, "stop"), "[DONE]");
export const readTool = { name: "read", description: "Reads a file.", input: { type: "object" } };

/** A server that records each request. `answer(body, response)` gives the reply's body, or writes it itself. */
export async function recordingServer(answer) {
  const requests = [];
  const url = await serve(async (incoming, response) => {
    const body = JSON.parse(Buffer.concat(await incoming.toArray()).toString());
    requests.push({ body, url: incoming.url, headers: incoming.headers, socket: incoming.socket });
    const reply = await answer(body, response);
    if (typeof reply === "string") response.end(reply);
  });
  return { url, requests };
}

/** One built-in provider, connected to a recording server. `ask` makes a single request, with no engine around it. */
export async function wire(answer, { type = "openai-compatible", options = {}, api = undefined } = {}) {
  const { url, requests } = await recordingServer(answer);
  const provider = providers.providers[type];
  const connection = provider.connect({ name: type, baseUrl: `${url}/v1`, api }, {});
  const plain = { model: "m", instructions: "", messages: [{ role: "user", text: "hi" }], tools: [] };
  const ask = (request = {}, signal = new AbortController().signal) =>
    provider.run(options, { request: { ...plain, ...request }, connection, env: {}, signal });
  return { ask, requests };
}

/** The outcome of one request that gets this body. */
export const outcomeOf = async (body, request = {}) => (await wire(() => body)).ask(request);
