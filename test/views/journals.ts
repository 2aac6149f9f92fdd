import { project } from "../support/project.ts";

const START = Date.UTC(2030, 0, 1);

/** A project with one stored run, for what no quick run could produce. Each event is `[milliseconds, body]`. */
export function storedRun(events, started = {}) {
  const first = {
    type: "run_started",
    format: 1,
    run: "stored",
    name: "stored",
    spec: "spec.yaml",
    inputs: {},
    options: {},
  };
  const lines = [[0, { ...first, ...started }], ...events.toSorted((a, b) => a[0] - b[0])].map(
    ([ms, body]) => `${JSON.stringify({ ...body, at: START + ms })}\n`,
  );
  return project({ ".wavework/runs/stored/events.jsonl": lines.join("") });
}

/** The events of a run on waves in which everything is done. A task is `[id, milliseconds, ...needs]`. */
export function timedWaves(waves) {
  const tasks = waves.flat().map(([id, , ...needs]) => ({ id, specialist: "agent", needs }));
  const ids = waves.map((wave) => wave.map(([id]) => id));
  const events = [[0, { type: "scheduled", scope: "", schedule: "waves", tasks, waves: ids }]];
  let now = 0;
  for (const [index, wave] of waves.entries()) {
    const barrier = now + Math.max(...wave.map(([, ms]) => ms));
    events.push([now, { type: "wave_started", scope: "", wave: index }]);
    for (const [task, ms] of wave) {
      events.push(
        [now, { type: "attempt_started", task, basis: { prompt: `Prompt of ${task}` } }],
        [now + ms, { type: "attempt_ended", task, output: `Report of ${task}` }],
        [barrier, { type: "task_ended", task, status: "done" }],
      );
    }
    now = barrier;
  }
  return [...events, [now, { type: "run_ended", status: "done", output: "The result" }]];
}

/** Two pipelines whose slow halves are in different waves: 18 s with a barrier, and 11 s without. */
export const CROSSED = [
  [
    ["slow-start", 10_000],
    ["quick-start", 1000],
  ],
  [
    ["quick-end", 1000, "slow-start"],
    ["slow-end", 8000, "quick-start"],
  ],
];

/** A run with `text` wherever a spec, a model, a file or a command can put text. */
export function everyField(text) {
  const say = (field) => `${field}:${text}`;
  const task = say("id").replaceAll(/[ /]/g, "_");
  const call = {
    type: "call_ended",
    ask: "a",
    tier: say("tier"),
    provider: say("provider"),
    model: say("model"),
    ms: 1,
    usage: { input_tokens: 10, output_tokens: 5 },
  };
  const decision = { wave: task, after: "", decisions: [], facts: [], rejected: [], next: "stop", goal_met: false };
  const events = [
    {
      type: "scheduled",
      scope: "",
      schedule: "waves",
      tasks: [{ id: task, specialist: say("specialist"), needs: [] }],
      waves: [[task]],
    },
    { type: "wave_started", scope: "", wave: 0 },
    { type: "attempt_started", task, basis: { prompt: say("prompt") }, feedback: say("feedback") },
    {
      ...call,
      task,
      reply: { text: say("thought"), calls: [{ id: "1", name: say("tool"), arguments: say("arguments") }] },
    },
    { type: "tool_started", task, ask: "a", call: 0, name: say("tool") },
    { type: "tool_ended", task, ask: "a", call: 0, output: say("tool-output"), ms: 1 },
    { type: "command_ended", task, command: say("command"), code: 1 },
    { type: "attempt_ended", task, output: say("output"), changed: [say("file")] },
    { type: "checked", task, key: "k", check: say("check"), pass: true, reason: say("check-reason"), ms: 1 },
    { ...call, role: "barrier", reply: { text: "{}" } },
    {
      type: "judged",
      verdicts: [{ task, pass: false, criteria: say("criteria"), reason: say("verdict") }],
      decision: { ...decision, reason: say("decision") },
    },
    { type: "distilled", wave: task, text: say("distillate") },
    { type: "task_ended", task, status: "failed", reason: say("task-reason") },
    {
      type: "reviewed",
      diff: "d",
      files: [say("file")],
      by: say("reviewer"),
      approved: false,
      findings: [say("finding")],
    },
    { type: "notice", text: say("notice") },
    { type: "run_ended", status: "failed", reason: say("run-reason"), output: say("result") },
  ];
  const started = { name: say("name"), goal: say("goal"), inputs: { [say("input")]: say("value") } };
  return {
    task,
    ...storedRun(
      events.map((event, index) => [index * 10, event]),
      started,
    ),
  };
}
