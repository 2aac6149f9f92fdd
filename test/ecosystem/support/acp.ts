import { join } from "node:path";
import { project, repository } from "../../support/project.ts";

export const AGENT = join(repository, "test/ecosystem/support/acp-agent.mjs");
const approval = { json: { approved: true, findings: [] } };

export function withAgent(args, task = {}, files = {}) {
  const options = { command: process.execPath, args, env: { NOTES: "..", AGENT_KEY: { env: "MY_KEY" } } };
  return project(
    {
      "work/spec.yaml": {
        tasks: [{ id: "job", specialist: "acp", prompt: "Do it.", with: options, retries: 0, ...task }],
      },
      "work/replies.yaml": { review: [approval] },
      ...Object.fromEntries(Object.entries(files).map(([name, content]) => [`work/${name}`, content])),
    },
    { MY_KEY: "agent-key-0123456789", OPENAI_API_KEY: "sk-ours-0123456789" },
  );
}
export const IN_WORK = "run work/spec.yaml --replies work/replies.yaml --workspace work --no-sandbox";
