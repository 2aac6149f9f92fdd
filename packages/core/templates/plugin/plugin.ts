import { definePlugin, defineSubagent } from "wavework/sdk";

const critic = defineSubagent({
  description: "Lists the worst problems in earlier work.",
  // The schema of the task's `with`. It types `run`'s first argument too.
  input: {
    type: "object",
    properties: { limit: { type: "integer", minimum: 1, default: 3 } },
    additionalProperties: false,
  },
  async run({ limit }, { task, ask, progress }) {
    progress("looking for problems");
    const { problems } = await ask({
      prompt: `List at most ${limit} problems, the worst first.\n\n${task.prompt}`,
      schema: {
        type: "object",
        properties: { problems: { type: "array", items: { type: "string" } } },
        required: ["problems"],
      },
    });
    const lines = problems.slice(0, limit).map((problem) => `- ${problem}`);
    return { output: lines.join("\n") || "No problems found." };
  },
});

export default definePlugin({ name: "critic", apiVersion: 1, subagents: { critic } });
