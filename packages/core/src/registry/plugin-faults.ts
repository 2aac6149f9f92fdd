import type { Plugin } from "@wavework/sdk";
import { suggest } from "../diagnostics/nearest.ts";
import { READ_REPORT, REPLACEABLE } from "../spec/defaults.ts";
import { isMap } from "../spec/values.ts";
import { GIVE_UP } from "./give-up.ts";
import { traitFault } from "./trait-faults.ts";

const KINDS = { subagents: "subagent type", tools: "tool", checks: "check", providers: "provider" } as const;
type Kind = keyof typeof KINDS;
const HOOKS = ["onEvent", "close"];
const KEYS = ["name", "apiVersion", ...Object.keys(KINDS), ...HOOKS];
/** Legal as a function's name at every provider. Two underscores are kept for MCP tools. */
const NAME = /^(?!.*__)[A-Za-z][\w-]{0,63}$/;
/** Tools that the engine itself hands out. */
const RESERVED_TOOLS = [GIVE_UP, READ_REPORT];

const isObject: (value: unknown) => value is Record<string, unknown> = isMap;

/** Why a value cannot join the `loaded` plugins. Each fault continues the sentence "plugin NAME…". */
export function pluginFaults(plugin: unknown, loaded: Plugin[]): string[] {
  if (!isObject(plugin)) return ["must export by default a plugin object, or a function that returns one"];
  if (plugin.apiVersion !== 1) {
    const found = plugin.apiVersion === undefined ? "no apiVersion" : `apiVersion ${JSON.stringify(plugin.apiVersion)}`;
    return [`has ${found}, and this Wavework takes apiVersion 1`];
  }
  const kinds = Object.keys(KINDS) as Kind[];
  return [...ownKeyFaults(plugin, loaded), ...kinds.flatMap((kind) => kindFaults(kind, plugin[kind] ?? {}, loaded))];
}

function ownKeyFaults(plugin: Record<string, unknown>, loaded: Plugin[]): string[] {
  const faults: string[] = [];
  if (typeof plugin.name !== "string" || !plugin.name.trim()) faults.push("has no `name`");
  if (loaded.some(({ name }) => name === plugin.name)) faults.push(`reuses the plugin name "${plugin.name}"`);
  for (const [key, value] of Object.entries(plugin)) {
    if (!KEYS.includes(key)) faults.push(`has the unknown key \`${key}\`; ${suggest(key, KEYS)}`);
    if (HOOKS.includes(key) && value !== undefined && typeof value !== "function") {
      faults.push(`must have a function as \`${key}\``);
    }
  }
  return faults;
}

function kindFaults(kind: Kind, parts: unknown, loaded: Plugin[]): string[] {
  if (!isObject(parts)) return [`must have an object as \`${kind}\`, with each ${KINDS[kind]} under its name`];
  return Object.entries(parts).flatMap(([name, part]) => {
    const owner = ownerOf(kind, name, loaded);
    const fault = owner ? `reuses a name that "${owner}" has taken` : partFault(kind, name, part);
    return fault ? [`has a ${KINDS[kind]} "${name}" that ${fault}`] : [];
  });
}

function ownerOf(kind: Kind, name: string, loaded: Plugin[]): string | undefined {
  if (kind === "tools" && RESERVED_TOOLS.includes(name)) return "wavework";
  const owners = loaded.filter((plugin) => Object.hasOwn(plugin[kind] ?? {}, name));
  return owners.length === 1 && REPLACEABLE[kind]?.includes(name) ? undefined : owners.at(-1)?.name;
}

function partFault(kind: Kind, name: string, part: unknown): string | undefined {
  if (!NAME.test(name)) return "needs another name: a letter, then up to 63 letters, digits, - and single _";
  if (!isObject(part) || typeof part.run !== "function") return "needs a `run` function";
  if (typeof part.description !== "string") return "needs a `description`";
  return traitFault(kind, part);
}
