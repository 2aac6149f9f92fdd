// A graph is { concurrency, tasks: [{ id, needs, ms, chars }] }, with each task after those it needs.
// It may be `streamed`: the peers must then stream their replies too.

/** A prompt that tells the mock model how to answer. */
export const promptFor = ({ id, ms, chars }, inputs = []) =>
  [`[[task=${id} ms=${ms} chars=${chars}]]`, ...inputs].join("\n");

/** The graph as a Wavework spec. */
export function toSpec({ tasks, concurrency }) {
  const entries = tasks.map((task) => {
    const inputs = task.needs.map((id) => `{tasks.${id}.output}`);
    return `  - id: ${task.id}\n    prompt: ${JSON.stringify(promptFor(task, inputs))}\n`;
  });
  return `limits:\n  concurrency: ${concurrency}\ntasks:\n${entries.join("")}`;
}

/** The shortest makespan that any scheduler can reach. */
export function criticalPath({ tasks }) {
  const ends = new Map();
  for (const { id, needs, ms } of tasks) ends.set(id, ms + Math.max(0, ...needs.map((need) => ends.get(need))));
  return Math.max(...ends.values());
}

/** Throws unless the mock model answered every task once, and each prompt held its dependencies' outputs. */
export function checkCalls({ tasks }, { calls }) {
  if (calls.length !== tasks.length) throw new Error(`${calls.length} replies for ${tasks.length} tasks`);
  const saw = new Map(calls.map((call) => [call.task, new Set(call.saw)]));
  const bad = tasks.find(({ id, needs }) => !saw.has(id) || needs.some((need) => !saw.get(id).has(need)));
  if (bad) throw new Error(`${bad.id} did not run, or lacked an input`);
}
