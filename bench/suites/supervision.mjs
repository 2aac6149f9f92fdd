// Supervisor calls and prompt characters, beside a supervisor that reviews each task with all earlier reports.
import { once } from "node:events";
import { createServer } from "node:http";
import { ratio, table } from "../support/figures.mjs";
import { timeCli } from "../support/process.mjs";
import { withProject } from "../support/project.mjs";

const REPORT = "finding ".repeat(750);
const SPEC = "goal: Survey the field.\nspecialists:\n  analyst: { instructions: You analyse. }\n";
const SHAPES = { 6: 3, 24: 6 };

/** Layers of `width` tasks, each built on the one above it. */
const planOf = (size, width) =>
  Array.from({ length: size }, (_, n) => ({
    id: `t${n}`,
    specialist: "analyst",
    prompt: `Analyse part ${n} of the field, and report your findings with their evidence.`,
    needs: n < width ? [] : [`t${n - width}`],
    done_when: "Each finding has evidence.",
    replaces: [],
  }));

/** Every distillate is as long as a model is asked to make one. */
function barrier(text) {
  const verdicts = [...text.matchAll(/<submission id="(\w+)"/g)].map(([, task]) => ({ task, pass: true, reason: "" }));
  const facts = Array.from({ length: 12 }, (_, n) => `${n} ${REPORT.slice(0, 150)}`);
  return { verdicts, facts, next: "continue", goal_met: text.includes("No task is left to run") };
}

async function measure(tasks) {
  const calls = [];
  const server = createServer(async (request, response) => {
    const { messages, response_format } = JSON.parse(Buffer.concat(await request.toArray()));
    const text = messages.map(({ content }) => content).join("");
    const role = response_format?.json_schema.name ?? (text.startsWith("You supervised") && "synthesis");
    if (role) calls.push({ role, chars: text.length, instructions: messages[0].content.length });
    const content =
      role === "plan" ? JSON.stringify({ tasks }) : role === "barrier" ? JSON.stringify(barrier(text)) : REPORT;
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(
      `data: ${JSON.stringify({ choices: [{ delta: { content }, finish_reason: "stop" }] })}\n\ndata: [DONE]\n\n`,
    );
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const env = { OPENAI_BASE_URL: `http://127.0.0.1:${server.address().port}/v1` };
  await withProject({ "spec.yaml": SPEC }, (cwd) => timeCli(["run", "spec.yaml"], { cwd, env })).finally(() =>
    server.close(),
  );
  return calls;
}

/** The same plan call and instructions; review N holds reports 1 to N, and the synthesis holds them all. */
function baseline(size, calls) {
  const of = (role) => calls.find((call) => call.role === role);
  const reviews = size * of("barrier").instructions + ((size * (size + 1)) / 2) * REPORT.length;
  return { calls: size + 2, chars: of("plan").chars + reviews + of("synthesis").instructions + size * REPORT.length };
}

export default async function supervision() {
  const rows = [];
  for (const [tasks, width] of Object.entries(SHAPES)) {
    const size = Number(tasks);
    const calls = await measure(planOf(size, width));
    const chars = calls.reduce((sum, call) => sum + call.chars, 0);
    const base = baseline(size, calls);
    const target = size === 24 ? 0.5 : undefined;
    rows.push([
      `${size} tasks in ${size / width} waves`,
      calls.length,
      base.calls,
      ratio(calls.length, base.calls, target),
      chars,
      base.chars,
      ratio(chars, base.chars, target),
    ]);
  }
  table(["Plan", "Calls", "Baseline", "Ratio", "Prompt characters", "Baseline", "Ratio"], rows);
}
