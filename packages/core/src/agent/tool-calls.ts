import { type Json, type StepRef, stringifyJson, type Tool, type ToolCall, type ToolContext } from "@wavework/sdk";
import { Failure, Halted } from "../control/control.ts";
import { messageOf } from "../diagnostics/diagnostic.ts";
import type { Turn } from "../journal/state.ts";
import type { Gateway } from "../model/send.ts";
import { jsonOrNothing } from "../spec/data-text.ts";
import { validatorFor } from "../spec/json-schema.ts";
import { isMap } from "../spec/values.ts";
import { cut } from "../text/quote.ts";
import { asMeant } from "./loose-arguments.ts";

/** The tools of one conversation, and what they need. */
export interface ToolSet {
  tools: Map<string, Tool>;
  place: StepRef;
  context: ToolContext;
  /** Awaited before each call that isn't read-only. */
  beforeWrite(tool: string): Promise<void>;
  /** The files seen since it was last called. */
  takeSeen(): Record<string, string> | undefined;
}

/** The tool with which a subagent fails its task. The loop acts on it, so `run` only echoes. */
export const GIVE_UP = "give_up";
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

const OUTPUT_CHARS = 40_000;
const MALFORMED_TURNS = 3;
const SAME_CALLS = 3;
const UNKNOWN_OUTCOME =
  "The run was interrupted during this call, so its outcome is unknown. It was not repeated. Check what it did before you call it again.";
const REPEAT_WARNING =
  "\n\n[You have made this same call, with this same result, three times. Do something else, or give up: once more fails the task.]";

type Parsed = { tool: Tool; input: Json; problem?: undefined } | { problem: string; tool?: undefined };

/** Gives the function that answers one turn's tool calls. It throws a `Failure` when the model is getting nowhere. */
export function createToolRunner(gateway: Gateway, toolSet: ToolSet | undefined, ask: string) {
  const repeats = new Map<string, number>();
  let malformedTurns = 0;

  async function execute(toolSet: ToolSet, parsed: Parsed, name: string, call: number, turn: Turn): Promise<void> {
    const before = turn.results[call];
    if (before?.output !== undefined) return;
    const writes = parsed.tool && !parsed.tool.readOnly;
    const startedAt = Date.now();
    let [output, error] = [parsed.problem ?? UNKNOWN_OUTCOME, true];
    if (parsed.tool && !(before && writes)) {
      if (writes) await toolSet.beforeWrite(name);
      toolSet.context.signal.throwIfAborted();
      gateway.control.proceed();
      gateway.journal.emit({ type: "tool_started", ...toolSet.place, ask, call, name, writes: writes || undefined });
      gateway.journal.flush();
      try {
        const value = await parsed.tool.run(parsed.input as never, toolSet.context);
        [output, error] = [typeof value === "string" ? value : (stringifyJson(value) ?? ""), false];
      } catch (thrown) {
        if (thrown instanceof Halted) throw thrown;
        output = messageOf(thrown);
      }
      toolSet.context.signal.throwIfAborted();
    }
    gateway.journal.emit({
      type: "tool_ended",
      ...toolSet.place,
      ask,
      call,
      output: cut(output, OUTPUT_CHARS),
      error: error || undefined,
      ms: Date.now() - startedAt,
      saw: toolSet.takeSeen(),
    });
  }

  function textFor({ name }: ToolCall, parsed: Parsed, result: Turn["results"][number]): string {
    const output = result?.output ?? parsed.problem ?? "";
    const failed = result?.error || parsed.problem;
    if (name === GIVE_UP && !failed) throw new Failure(`gave up: ${output}`, { final: true });
    const text = failed ? `Error: ${output}` : output || "(no output)";
    if (!parsed.tool) return text;

    const key = stringifyJson([name, parsed.input, output]);
    // A new change makes it reasonable to look again.
    if (!parsed.tool.readOnly && !failed && !repeats.has(key)) repeats.clear();
    const count = (repeats.get(key) ?? 0) + 1;
    repeats.set(key, count);
    if (count > SAME_CALLS) throw new Failure(`kept repeating one ${name} call with the same result`, { final: true });
    return count === SAME_CALLS ? text + REPEAT_WARNING : text;
  }

  return async (turn: Turn): Promise<string[]> => {
    const calls = await Promise.all(
      (turn.reply.calls ?? []).map(async (call) => ({ call, parsed: await parse(call, toolSet) })),
    );
    let reading: Promise<void>[] = [];
    for (const [index, { call, parsed }] of calls.entries()) {
      if (!toolSet) break;
      if (!parsed.tool || parsed.tool.readOnly) reading.push(execute(toolSet, parsed, call.name, index, turn));
      else {
        await Promise.all(reading);
        reading = [];
        await execute(toolSet, parsed, call.name, index, turn);
      }
    }
    await Promise.all(reading);

    const problem = calls.every(({ parsed }) => parsed.problem) && calls[0]?.parsed.problem;
    malformedTurns = problem ? malformedTurns + 1 : 0;
    if (malformedTurns > MALFORMED_TURNS) throw new Failure(`kept making tool calls that could not be run: ${problem}`);
    return calls.map(({ call, parsed }, index) => textFor(call, parsed, turn.results[index]));
  };
}

async function parse({ name, arguments: text }: ToolCall, toolSet: ToolSet | undefined): Promise<Parsed> {
  const tool = toolSet?.tools.get(name);
  if (!tool) {
    const names = [...(toolSet?.tools.keys() ?? [])];
    return {
      problem: `there is no tool "${name}". ${names.length ? `Yours are: ${names.join(", ")}.` : "You have none: answer in text."}`,
    };
  }
  const given = text.trim() ? jsonOrNothing(text) : {};
  if (!isMap(given)) return { problem: `the arguments of ${name} must be one valid JSON object.` };
  const validate = tool.input && (await validatorFor(tool.input, { defaults: true }));
  if (!validate?.(given).length) return { tool, input: given };
  const input = asMeant(given, tool.input);
  const problems = validate(input);
  return problems.length ? { problem: `the arguments of ${name} are wrong: ${problems.join("; ")}.` } : { tool, input };
}
