// `node warm-up.mjs DIST ARGS…` runs the built CLI in this process, in the current folder, against a stand-in
// model. What V8 has compiled by then is added to the code cache of load-chunk.cjs.
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";

const SPEC = `inputs:
  topic: { default: tides }
limits: { concurrency: 2, tokens: 1000000 }
specialists:
  editor: { tier: fast, instructions: Edit. }
tasks:
  - id: a
    prompt: "About {inputs.topic}"
    schema: { type: object, properties: { verdicts: { type: array } } }
  - id: b
    for_each: [1, 2]
    prompt: |
      Item {item}
  - needs: [a, b]
    if: inputs.topic != 'x'
    specialist: editor
    prompt: "From\\n{tasks.a.output}"
    check: [{ contains: pass }]
    done_when: It is good.
`;
const content = JSON.stringify({ verdicts: [{ task: "task-3", pass: true, reason: "" }] });
const chunk = {
  choices: [{ delta: { content }, finish_reason: "stop" }],
  usage: { prompt_tokens: 1, completion_tokens: 1 },
};

const server = createServer((_, response) => response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`));
await once(server.listen(0, "127.0.0.1"), "listening");
process.env.OPENAI_BASE_URL = `http://127.0.0.1:${server.address().port}/v1`;
writeFileSync("spec.yaml", SPEC);

const [dist] = process.argv.splice(2, 1);
const { load, cache, scripts, cachedNames, cachedDataOf, wrapped } = createRequire(import.meta.url)(
  join(dist, "load-chunk.cjs"),
);
process.on("exit", () => {
  const chunks = new Map(cachedNames.map((name) => [name, cachedDataOf(name)]));
  for (const [name, script] of scripts) chunks.set(name, script.createCachedData());
  const places = {};
  const parts = [];
  let end = 0;
  for (const [name, code] of chunks) {
    const source = Buffer.from(wrapped(readFileSync(join(dist, name), "utf8")));
    places[name] = [end, end + code.length, end + code.length + source.length];
    end += code.length + source.length;
    parts.push(code, source);
  }
  writeFileSync(cache, Buffer.concat([Buffer.from(`${JSON.stringify(places)}\n`), ...parts]));
});
load("index.cjs");
load("cli.cjs");
