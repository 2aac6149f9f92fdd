import { modelServer } from "./model-server.ts";
import { project } from "./project.ts";

/** A project whose `spec.yaml` runs against a model server that answers with `answer`. */
export async function staged(spec, answer = undefined, files = {}) {
  const server = await modelServer(answer);
  const named = (format) => server.requests.filter((request) => request.format === format);
  return { ...project({ "spec.yaml": spec, ...files }, server.env), ...server, named };
}

export const statuses = ({ tasks }) =>
  Object.fromEntries(Object.entries(tasks).map(([id, { status }]) => [id, status]));

/** The ids that a judge or a barrier is asked about. */
export const submitted = ({ prompt }) => [...prompt.matchAll(/<submission id="([^"]+)"/g)].map(([, id]) => id);

export const verdicts = (request, passes = (_id) => true) =>
  submitted(request).map((task) => ({ task, pass: passes(task), reason: passes(task) ? "fine" : "too vague" }));

export const barrier = (request, more = {}) => ({
  json: {
    verdicts: verdicts(request),
    decisions: [],
    facts: [],
    rejected: [],
    next: "continue",
    goal_met: request.prompt.includes("No task is left"),
    reason: "because",
    ...more,
  },
});

/** A plan of `[id, needs, more]` entries. */
export const plan = (...tasks) => ({
  json: {
    tasks: tasks.map(([id, needs = [], more = {}]) => ({
      id,
      specialist: "writer",
      prompt: `do ${id}`,
      needs,
      done_when: "it is done",
      replaces: [],
      ...more,
    })),
  },
});

export const approval = { json: { approved: true, findings: [] } };
export const objection = (finding) => ({ json: { approved: false, findings: [finding] } });
export const call = (name, input) => ({ tools: [{ name, input }] });
export const isSynthesis = ({ text }) => text.includes("Write the final answer for the person");
export const isFix = ({ prompt }) => prompt.includes("it was not accepted");

/** The id in a planned task's prompt. */
export const workerOf = ({ prompt }) => /Your own task is only this:\n\ndo (\S+)/.exec(prompt)?.[1];
export const isReview = ({ text }) => text.includes("You are the reviewer");

/** An answer that uses all the output that its request allows. */
export const longestAnswer = ({ body }) => ({
  text: "ok",
  usage: { prompt_tokens: 10, completion_tokens: body.max_completion_tokens ?? body.max_tokens },
});

/** What a server would bill for giving each of these requests its `longestAnswer`. */
export const tokensBilled = (requests) =>
  requests.map(longestAnswer).reduce((sum, { usage }) => sum + usage.prompt_tokens + usage.completion_tokens, 0);

/** A refusal that fails its task, and one that stops the whole run until a resume. */
export const badRequest = { status: 400, error: { message: "no" } };
export const outOfQuota = {
  status: 429,
  error: { message: "quota", code: "insufficient_quota", type: "insufficient_quota" },
};

export const approvalTask = (more) => ({ id: "ok", specialist: "approval", prompt: "Go on?", ...more });

/** The part of a spec that gives it a supervisor, with one specialist to plan for. */
export const supervisedTeam = { goal: "g", specialists: { writer: { instructions: "w" } } };
