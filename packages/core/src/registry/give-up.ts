import type { Tool } from "@wavework/sdk";

export const GIVE_UP = "give_up";

/** The tool with which a subagent fails its task. The tool loop acts on the call, so `run` only echoes the reason. */
export const giveUp: Tool<{ reason: string }> = {
  description:
    "End the task as failed, because it cannot be done with what you have. Say what you tried and what is in the " +
    "way. This is far better than a report that claims or implies a success that you did not achieve.",
  input: {
    type: "object",
    properties: { reason: { type: "string" } },
    required: ["reason"],
    additionalProperties: false,
  },
  readOnly: true,
  run: ({ reason }) => reason,
};
