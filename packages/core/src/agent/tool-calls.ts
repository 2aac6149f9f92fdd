import {
  type Message,
  type ModelRequest,
  type StepRef,
  stringifyJson,
  type Tool,
  type ToolCall,
  type ToolContext,
} from "@wavework/sdk";
import { Failure, Halted } from "../control/control.ts";
import { messageOf } from "../diagnostics/diagnostic.ts";
import type { Attachment } from "../journal/attachment.ts";
import { attemptAt, turnsIn } from "../journal/attempts.ts";
import type { ToolResult, Turn } from "../journal/state.ts";
import type { AttachmentStore } from "../material/store.ts";
import type { Gateway } from "../model/gateway.ts";
import { GIVE_UP } from "../registry/give-up.ts";
import { cut } from "../text/quote.ts";
import { isWrite, type ParsedCall, parseCall, type RunnableCall } from "./parse-call.ts";
import { REPEAT_WARNING, UNKNOWN_OUTCOME } from "./prompts.ts";
import { createStuckGuard, type StuckGuard } from "./stuck.ts";
import { filesMessage, showInto } from "./tool-files.ts";

/** The tools of one conversation, and what they need. */
export interface ToolSet {
  tools: Map<string, Tool>;
  /** Present if the model may search the web. */
  webSearch?: ModelRequest["webSearch"];
  place: StepRef;
  /** `call` names one tool call among all of an attempt's. */
  contextFor(call: string): Omit<ToolContext, "show">;
  openStore(): Promise<AttachmentStore>;
  /** Awaited after each call that isn't read-only, before its result is journalled. */
  afterWrite(tool: string): Promise<void>;
  /** Returns the hash of each file that has been read or written since the last call of this function. */
  takeSeen(): Record<string, string> | undefined;
}

/**
 * Runs one turn's tool calls, and returns the message that answers each. `recorded` is what the journal already holds
 * of them. Throws a `Failure` if the model gives up or is stuck.
 */
export type ToolRunner = (calls: ToolCall[], recorded: Turn["results"]) => Promise<Message[]>;

interface Result {
  output: string;
  error: boolean;
  files?: Attachment[];
}

/** Where the tool calls of one conversation are run and journalled. */
interface Runner {
  gateway: Gateway;
  toolSet: ToolSet;
  ask: string;
}

const OUTPUT_CHARS = 40_000;

export function createToolRunner(gateway: Gateway, toolSet: ToolSet | undefined, ask: string): ToolRunner {
  const guard = createStuckGuard();
  return async (toolCalls, recorded) => {
    const calls = await Promise.all(toolCalls.map((call) => parseCall(call, toolSet?.tools)));
    const finished = await inSafeOrder(calls, async (call, position): Promise<{ call: ParsedCall; result: Result }> => {
      // With no tools every call has a problem, and there may be no attempt to journal it under.
      if (!toolSet) return { call, result: { output: String(call.problem), error: true } };
      return { call, result: await answerCall({ gateway, toolSet, ask }, call, position, recorded[position]) };
    });
    guard.noteTurn(calls);
    const messages = finished.map(
      ({ call, result }): Message => ({ role: "tool", call: call.id, text: textFor(call, result, guard) }),
    );
    const files = finished.flatMap(({ result }) => result.files ?? []);
    return toolSet && files.length ? [...messages, filesMessage(await toolSet.openStore(), files)] : messages;
  };
}

/** Runs read-only calls side by side. A call that writes runs alone, after all those before it. */
async function inSafeOrder<Value>(
  calls: ParsedCall[],
  run: (call: ParsedCall, position: number) => Promise<Value>,
): Promise<Value[]> {
  const started: Promise<Value>[] = [];
  for (const [position, call] of calls.entries()) {
    if (isWrite(call)) await Promise.all(started);
    started.push(run(call, position));
    if (isWrite(call)) await started[position];
  }
  return Promise.all(started);
}

/** Returns a call's recorded result, or else runs the call and journals its result. */
async function answerCall(runner: Runner, call: ParsedCall, position: number, recorded?: ToolResult): Promise<Result> {
  const recordedOutput = recorded?.output;
  if (recordedOutput !== undefined)
    return { output: recordedOutput, error: Boolean(recorded?.error || call.problem), files: recorded?.files };

  const startedAt = Date.now();
  const wasInterrupted = recorded !== undefined;
  let result: Result;
  if (!call.tool) result = { output: call.problem, error: true };
  else if (wasInterrupted && isWrite(call)) result = { output: UNKNOWN_OUTCOME, error: true };
  else result = await runTool(runner, call, position);

  const { gateway, toolSet, ask } = runner;
  const output = cut(result.output, OUTPUT_CHARS);
  gateway.journal.emit({
    type: "tool_ended",
    ...toolSet.place,
    ask,
    call: position,
    output,
    error: result.error || undefined,
    ms: Date.now() - startedAt,
    files: result.files,
    saw: toolSet.takeSeen(),
  });
  return { ...result, output };
}

/** What a tool throws is a result like any other, for the model to act on. Only a halt or an abort is thrown on. */
async function runTool({ gateway, toolSet, ask }: Runner, call: RunnableCall, position: number): Promise<Result> {
  const { name, tool, input } = call;
  const { place } = toolSet;
  const attempt = attemptAt(gateway.journal.state, place);
  const turn = attempt && turnsIn(attempt, ask).length;
  const files: Attachment[] = [];
  const given = toolSet.contextFor(`${ask} ${turn} ${position}`);
  const context: ToolContext = { ...given, show: showInto(files, toolSet.openStore, given.signal) };
  // A resumed run doesn't repeat a call that writes, so the answer would never reach it.
  if (isWrite(call))
    context.suspend = (): Promise<never> => Promise.reject(new Error("only a tool that is readOnly can ask a person"));
  const writes = isWrite(call) || undefined;
  context.signal.throwIfAborted();
  gateway.control.proceed();
  gateway.journal.emit({ type: "tool_started", ...place, ask, call: position, name, writes });
  gateway.journal.flush();

  let result: Result;
  try {
    const value = await tool.run(input as never, context);
    // A tool may return nothing, which has no JSON.
    result = { output: typeof value === "string" ? value : (stringifyJson(value) ?? ""), error: false };
    if (files.length) result.files = files;
  } catch (thrown) {
    if (thrown instanceof Halted) throw thrown;
    result = { output: messageOf(thrown), error: true };
  }
  context.signal.throwIfAborted();
  if (writes) await toolSet.afterWrite(name);
  return result;
}

/** Returns what the model is told of a result. */
function textFor(call: ParsedCall, result: Result, guard: StuckGuard): string {
  const { output, error } = result;
  if (call.name === GIVE_UP && !error) throw new Failure(`gave up: ${output}`, { final: true, kind: "too_hard" });
  const text = error ? `Error: ${output}` : output || "(no output)";
  return call.tool && guard.noteResult(call, result).warn ? text + REPEAT_WARNING : text;
}
