import type { FromSchema } from "@wavework/sdk";

const duration = {
  anyOf: [
    { type: "number", exclusiveMinimum: 0 },
    { type: "string", pattern: "^(?=.*[1-9])\\d+(\\.\\d+)?(ms|s|m|h)$" },
  ],
} as const;

/** The `with` options of every built-in provider. */
export const optionsSchema = {
  type: "object",
  additionalProperties: false,
  properties: {
    first_byte_timeout: { ...duration, description: "How long to wait for a reply to begin. 5m by default." },
    idle_timeout: { ...duration, description: "How long a reply may stay silent. 5m by default." },
    token_cap: {
      enum: ["max_tokens", "max_completion_tokens"],
      description: "The Chat Completions field that carries max_output_tokens.",
    },
    structured_output: {
      enum: ["auto", "json_schema", "json_object", "prompt"],
      description: "How the server is told the shape of an answer.",
    },
    stream: { type: "boolean", description: "Set it to false for a server whose streams are faulty." },
    body: { type: "object", description: "More fields for every request." },
  },
} as const;

export type Options = FromSchema<typeof optionsSchema>;

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** A bare number is seconds. */
export function milliseconds(duration: number | string): number {
  const text = String(duration);
  const unit = UNIT_MS[/[a-z]*$/.exec(text)?.[0] ?? ""] ?? 1000;
  return Math.min(Number.parseFloat(text) * unit, LONGEST_TIMER_MS);
}
