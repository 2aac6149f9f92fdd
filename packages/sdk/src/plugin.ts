import type { Check } from "./check.ts";
import type { RunEvent } from "./events.ts";
import type { Awaitable, FromSchema, Json, JsonSchema } from "./json.ts";
import type { Provider } from "./provider.ts";
import type { SubagentType } from "./subagent.ts";
import type { Tool } from "./tool.ts";

/** What a plugin module exports by default: this object, or a function from its `with` options to it. */
export interface Plugin {
  name: string;
  apiVersion: 1;
  subagents?: Record<string, SubagentType>;
  tools?: Record<string, Tool>;
  checks?: Record<string, Check>;
  providers?: Record<string, Provider>;
  /** Sees each event of a run. It cannot change the run, and what it throws is only a warning. */
  onEvent?(event: RunEvent, run: string): Awaitable<void>;
  /** Called once, when the run is over. */
  close?(): Awaitable<void>;
}

/** Types a plugin, or a function from its `with` options to one. */
export function definePlugin(plugin: Plugin): Plugin;
export function definePlugin<Options = Record<string, Json>>(
  make: (options: Options) => Awaitable<Plugin>,
): (options: Options) => Awaitable<Plugin>;
export function definePlugin(plugin: unknown): unknown {
  return plugin;
}

/** Types a subagent type: `run`'s first argument follows from `input`. */
export const defineSubagent = <const S extends JsonSchema>(type: SubagentType<FromSchema<S>> & { input?: S }) => type;

/** Types a tool: `run`'s first argument follows from `input`. */
export const defineTool = <const S extends JsonSchema>(tool: Tool<FromSchema<S>> & { input?: S }) => tool;

/** Types a check: `run`'s first argument follows from `input`. */
export const defineCheck = <const S extends JsonSchema>(check: Check<FromSchema<S>> & { input?: S }) => check;

/** Types a provider: `run`'s first argument follows from `input`. */
export const defineProvider = <const S extends JsonSchema>(provider: Provider<FromSchema<S>> & { input?: S }) =>
  provider;
