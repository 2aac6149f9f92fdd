// A Chat Completions and Responses server on loopback, which prints its URL when ready. The first
// [[task=ID ms=N chars=N]] in the last user message sets a reply's delay and size. Each reply starts with out-of-ID,
// so data flow can be checked.
import { createServer } from "node:http";
import { now } from "./figures.mjs";
import { seeded } from "./workloads.mjs";

const MARKER = /\[\[task=(\S+) ms=(\d+) chars=(\d+)\]\]/;
const OUTPUT_TAG = /out-of-(\w+)/g;
const CHUNK_CHARS = 200;
const faultShare = Number(process.argv[2]);
const random = seeded(1);

const emptyStats = () => ({
  requests: 0,
  requestsByPath: {},
  streamed: 0,
  promptChars: 0,
  firstRequestAt: null,
  lastResponseAt: null,
  /** Of completed replies only. */
  usage: { calls: 0, input_tokens: 0, output_tokens: 0 },
  faults: {},
  calls: [],
});
let stats = emptyStats();

const textOf = ({ content }) => (Array.isArray(content) ? content.map(({ text }) => text).join("") : (content ?? ""));
const event = (fields) => `data: ${JSON.stringify(fields)}\n\n`;
const openStream = (response) => response.writeHead(200, { "content-type": "text/event-stream" });
const HALF = event({ choices: [{ index: 0, delta: { content: "half an ans" } }] });

function sendJson(response, status, value, headers) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(value));
}

const FAULTS = Object.entries({
  "429 with a wait": (response) => sendJson(response, 429, { error: { message: "slow" } }, { "retry-after-ms": 20 }),
  500: (response) => sendJson(response, 500, { error: { message: "internal error" } }),
  "502 as a web page": (response) => response.writeHead(502).end("<html><title>Bad Gateway</title></html>"),
  "error inside a 200": (response) => sendJson(response, 200, { error: { code: 503, message: "overloaded" } }),
  "error in a chunk": (response) => openStream(response).end(HALF + event({ error: { message: "upstream died" } })),
  "reset before a reply": (response) => response.socket.resetAndDestroy(),
  "reset in a stream": (response) => openStream(response).write(HALF, () => response.destroy()),
  "stream with no finish": (response) => openStream(response).end(HALF),
  "silent stream": (response) => openStream(response).write(HALF),
});

function sendCompletion(response, { model, stream }, content, { input, output }) {
  const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output };
  const head = { id: "chatcmpl-mock", created: 0, model };
  if (!stream) {
    const choices = [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }];
    return sendJson(response, 200, { ...head, object: "chat.completion", choices, usage });
  }
  const chunk = (fields) => response.write(event({ ...head, object: "chat.completion.chunk", ...fields }));
  const delta = (delta, finish_reason = null) => chunk({ choices: [{ index: 0, delta, finish_reason }] });
  openStream(response);
  delta({ role: "assistant", content: "" });
  for (let at = 0; at < content.length; at += CHUNK_CHARS) delta({ content: content.slice(at, at + CHUNK_CHARS) });
  delta({}, "stop");
  chunk({ choices: [], usage });
  response.end("data: [DONE]\n\n");
}

function sendResponse(response, { model, stream }, text, { input, output }) {
  const usage = { input_tokens: input, output_tokens: output, total_tokens: input + output };
  const head = { id: "resp_mock", object: "response", created_at: 0, model };
  const part = { type: "output_text", text, annotations: [] };
  const item = { type: "message", id: "msg_mock", role: "assistant", status: "completed", content: [part] };
  const whole = { ...head, status: "completed", output: [item], usage };
  if (!stream) return sendJson(response, 200, whole);
  const named = (type, fields) => `event: ${type}\n${event({ type, ...fields })}`;
  const place = { item_id: item.id, output_index: 0, content_index: 0 };
  openStream(response);
  response.write(named("response.created", { response: { ...head, status: "in_progress", output: [] } }));
  for (let at = 0; at < text.length; at += CHUNK_CHARS) {
    response.write(named("response.output_text.delta", { ...place, delta: text.slice(at, at + CHUNK_CHARS) }));
  }
  response.write(named("response.output_item.done", { output_index: 0, item }));
  response.end(named("response.completed", { response: whole }));
}

const APIS = {
  "/v1/chat/completions": { messagesOf: (body) => body.messages, send: sendCompletion },
  "/v1/responses": { messagesOf: (body) => body.input, send: sendResponse },
};

function complete(path, response, body) {
  // A reply that outlives a reset must not touch the next run's counters.
  const run = stats;
  run.firstRequestAt ??= now();
  run.requests++;
  if (body.stream) run.streamed++;
  run.requestsByPath[path] = (run.requestsByPath[path] ?? 0) + 1;
  if (random() < faultShare) {
    const [name, fail] = FAULTS[Math.floor(random() * FAULTS.length)];
    run.faults[name] = (run.faults[name] ?? 0) + 1;
    return fail(response);
  }

  const messages = APIS[path].messagesOf(body);
  const prompt = messages.map(textOf).join("");
  const [, task, ms = 0, chars = 0] = MARKER.exec(textOf(messages.findLast(({ role }) => role === "user"))) ?? [];
  run.promptChars += prompt.length;
  run.calls.push({ task, saw: Array.from(prompt.matchAll(OUTPUT_TAG), (match) => match[1]) });
  const content = `out-of-${task} `.padEnd(Number(chars), "lorem ipsum ");
  const [input, output] = [prompt, content].map(({ length }) => Math.ceil(length / 4));
  const reply = () => {
    APIS[path].send(response, body, content, { input, output });
    run.usage.calls++;
    run.usage.input_tokens += input;
    run.usage.output_tokens += output;
    run.lastResponseAt = now();
  };
  if (Number(ms) > 0) setTimeout(reply, Number(ms));
  else setImmediate(reply);
}

const server = createServer({ keepAliveTimeout: 300_000 }, (request, response) => {
  if (request.url === "/stats") {
    sendJson(response, 200, stats);
    stats = emptyStats();
  } else if (Object.hasOwn(APIS, request.url)) {
    let body = "";
    request.setEncoding("utf8").on("data", (text) => (body += text));
    request.on("end", () => complete(request.url, response, JSON.parse(body)));
  } else sendJson(response, 404, { error: { message: `no route for ${request.url}` } });
});
server.listen({ host: "127.0.0.1", port: 0, backlog: 4096 }, () => {
  console.log(`http://127.0.0.1:${server.address().port}`);
});
