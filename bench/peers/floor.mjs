// The floor: promises on node:http, with no YAML, validation, retries or journal.
import { readFileSync } from "node:fs";
import { promptFor } from "../support/graph.mjs";

const { Agent, request } = process.getBuiltinModule("node:http");
const { tasks, concurrency, streamed } = JSON.parse(readFileSync("graph.json", "utf8"));
const url = new URL(`${process.env.OPENAI_BASE_URL}/chat/completions`);
const agent = new Agent({ keepAlive: true, maxSockets: concurrency });
const options = { method: "POST", agent, headers: { "content-type": "application/json" } };

function textOf(body) {
  if (!streamed) return JSON.parse(body).choices[0].message.content;
  const events = body.split("\n\n").filter((event) => event.startsWith("data: {"));
  return events.map((event) => JSON.parse(event.slice("data: ".length)).choices[0]?.delta.content ?? "").join("");
}

const ask = (content) =>
  new Promise((resolve, reject) => {
    const sent = request(url, options, (response) => {
      let body = "";
      response.setEncoding("utf8").on("data", (text) => (body += text));
      response.on("end", () => resolve(textOf(body)));
    });
    sent
      .on("error", reject)
      .end(JSON.stringify({ model: "mock", stream: streamed, messages: [{ role: "user", content }] }));
  });

const outputs = new Map();
for (const task of tasks) {
  const inputs = Promise.all(task.needs.map((id) => outputs.get(id)));
  const output = inputs.then((texts) => ask(promptFor(task, texts)));
  outputs.set(task.id, output);
}
await Promise.all(outputs.values());
