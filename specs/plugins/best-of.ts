import { definePlugin, defineSubagent } from "wavework/sdk";

const bestOf = defineSubagent({
  description: "Writes several drafts at once and keeps the best.",
  input: {
    type: "object",
    properties: {
      drafts: { type: "integer", minimum: 2, maximum: 8, default: 3 },
      criteria: { type: "string", default: "correct, clear and complete" },
    },
    additionalProperties: false,
  },
  async run({ drafts, criteria }, { task, ask, progress }) {
    progress(`writing ${drafts} drafts`);
    const answers = await Promise.all(Array.from({ length: drafts }, () => ask()));

    progress("choosing");
    const listed = answers.map((answer, index) => `Draft ${index + 1}: ${JSON.stringify(answer)}`);
    const { best } = await ask({
      instructions: `Give the number of the best draft. It should be ${criteria}.`,
      prompt: [`The brief: ${task.prompt}`, ...listed].join("\n\n"),
      tools: [],
      schema: {
        type: "object",
        properties: { best: { type: "integer", minimum: 1, maximum: drafts } },
        required: ["best"],
      },
    });
    return { output: answers[best - 1] ?? null };
  },
});

export default definePlugin({ name: "best-of", apiVersion: 1, subagents: { "best-of": bestOf } });
