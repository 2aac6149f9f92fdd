import { definePlugin, defineSubagent } from "@wavework/sdk";

const agent = defineSubagent({
  description: "Hands the task to a coding agent, which works in the workspace with its own tools.",
  input: {
    type: "object",
    properties: {
      command: { type: "string", minLength: 1, description: "A program that speaks the Agent Client Protocol" },
      args: { type: "array", items: { type: "string" }, default: [] },
      env: { type: "object", additionalProperties: { type: "string" }, default: {} },
      auth_method: { type: "string", description: "The id of one of the agent's own ways to log in" },
    },
    required: ["command"],
    additionalProperties: false,
  },
  writes: true,
  model: false,
  prompt: "required",
  output: { type: "string" },
  run: async (launch, context) => (await import("./session.ts")).runSession(launch, context),
});

export const acp = definePlugin({ name: "wavework-acp", apiVersion: 1, subagents: { acp: agent } });
