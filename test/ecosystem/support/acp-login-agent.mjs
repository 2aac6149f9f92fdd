// An ACP agent that wants a login at the request that its first argument names. The others are the methods that it
// offers. It answers with those that were tried.
import { never, send, serve } from "./peer.mjs";

const [guarded, ...offered] = process.argv.slice(2);
const methods = {
  "chat-gpt": { name: "ChatGPT", description: "Needs no API key" },
  "api-key": { name: "API Key", variable: "CODEX_API_KEY" },
  "codex-api-key": { name: "Use CODEX_API_KEY", variable: "CODEX_API_KEY" },
  "openai-api-key": { name: "Use OPENAI_API_KEY", variable: "OPENAI_API_KEY" },
  qwen: { name: "Use an API key", variable: "QWEN_KEY" },
  "type-api-key": { name: "Type an API key", type: "terminal" },
  vertex: { name: "Vertex AI", variable: "CLOUD_PROJECT" },
};
const tried = [];
let loggedIn = false;

function guard(request) {
  if (request === guarded && !loggedIn) throw Object.assign(new Error("Authentication required"), { code: -32000 });
}

serve({
  initialize: () => ({ protocolVersion: 1, authMethods: offered.map((id) => ({ id, ...methods[id] })) }),
  authenticate({ methodId }) {
    tried.push(methodId);
    const { variable } = methods[methodId];
    // It waits for a person.
    if (!variable) return never;
    if (!process.env[variable]) throw new Error(`${variable} is not set`);
    loggedIn = process.env[variable] !== "expired";
    return {};
  },
  "session/new"() {
    guard("session/new");
    return { sessionId: `session-${tried.length}` };
  },
  "session/prompt"({ sessionId }) {
    guard("session/prompt");
    const update = { sessionUpdate: "agent_message_chunk", content: { type: "text", text: tried.join() || "none" } };
    send({ method: "session/update", params: { sessionId, update } });
    return { stopReason: "end_turn" };
  },
});
