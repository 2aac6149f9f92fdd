import { dirname, resolve } from "node:path";
import { type Json, parseJson, type StoredOptions, stringifyJson } from "@wavework/sdk";
import { refuse } from "../../diagnostics/diagnostic.ts";
import { createProblems } from "../../diagnostics/problems.ts";
import type { Program } from "../../graph/program.ts";
import { writtenTasks } from "../../graph/program.ts";
import { programsIn } from "../../host/needs.ts";
import { refuseAny } from "../../host/preflight.ts";
import type { Amount } from "../../journal/spending.ts";
import type { StoredLine } from "../../journal/stored-line.ts";
import type { Usage } from "../../journal/usage.ts";
import { createRedactor } from "../../secrets/redactor.ts";
import { readText, shownPath } from "../../spec/read-text.ts";
import type { Replies } from "../../spec/replies.ts";
import { fromYaml } from "../../spec/source.ts";
import { asMap } from "../../spec/values.ts";

/** A worker takes only the protocol that it speaks. */
export const PROTOCOL = 2;

/** A spec as it is sent to workers, without the config's providers, servers and plugins. */
export interface PackedSpec {
  file: string;
  /** The text of the spec, its nested specs and its agent files, by path. */
  files: Record<string, string>;
  /** The text of the files that those specs include, by path. The config already holds its own. */
  included?: Record<string, string>;
  config: Record<string, Json>;
  /** The limit over all workers. Absent unless the user set one. */
  concurrency?: number;
}

/** What a worker needs to know of a batch, sent once a session. */
export interface Shipment extends PackedSpec {
  protocol: number;
  batch: string;
  options: StoredOptions;
  shared: Record<string, Json>;
  /** What earlier sessions spent. */
  spending: { usage: Usage; usageByTier: [string, Usage][]; lost: Amount };
  replies?: Replies;
  failFast?: boolean;
}

export interface RowJob {
  session: string;
  row: number;
  /** Its `RowData` as JSON text, since the queue's own JSON would round numbers. */
  data: string;
}

export interface RowData {
  inputs: Record<string, Json>;
  earlier: StoredLine[];
}

export const fromQueue = <Value>(text: string): Value => parseJson(text) as Value;

const parsedMap = (file: string, text: string) => asMap(fromYaml(file, text, createProblems())?.value);

/** Loading a spec would import its plugins, so this looks only at its text. */
export function refusePlugins(files: Record<string, string>): void {
  refuseAny(
    Object.entries(files)
      .filter(([file, text]) => "plugins" in parsedMap(file, text))
      .map(([file]) => ({
        message: `${shownPath(file)} names plugins, and a worker loads only those of its own config`,
        fix: "move plugins to wavework.config.yaml, here and on each worker",
      })),
  );
}

export function refuseSaves(program: Program): void {
  const saver = programsIn(program)
    .flatMap(writtenTasks)
    .find(({ save }) => save);
  if (saver)
    refuse(
      `the task "${saver.id}" has save, and workers share no disk with you`,
      "read its output with `wavework results`",
    );
}

/** Refuses a spec that cannot go to workers, or that would take a key along. */
export function packSpec(program: Program, flags: StoredOptions, redact: (text: string) => string): PackedSpec {
  refuseSaves(program);
  const all = programsIn(program);
  const { tiers = {}, limits = {}, secrets = [], specialists } = asMap(program.config?.value);
  const other = all.find(({ config }) => config && config.file !== program.config?.file);
  if (other)
    refuse(`${other.name} has a config of its own, and workers are sent only one`, "let the specs share a config");

  const files = Object.fromEntries(all.map(({ file, text }) => [file, text]));
  refusePlugins(files);
  /** Adds the agent files among some specialists to `files`, and returns the specialists with absolute paths. */
  const packAgentFiles = (entries: Json | undefined, from: string) =>
    Object.entries(asMap(entries)).map(([name, entry]) => {
      if (typeof entry !== "string") return [name, entry];
      const path = resolve(dirname(from), entry);
      const text = readText(path);
      if (typeof text === "string") files[path] = text;
      return [name, path];
    });
  for (const { file, text } of all) packAgentFiles(parsedMap(file, text).specialists, file);
  const config = {
    tiers,
    limits,
    secrets,
    specialists: Object.fromEntries(packAgentFiles(specialists, program.config?.file ?? "")),
  };

  const configText: [string, string] = [program.config?.file ?? "", stringifyJson(config)];
  const included = all.flatMap((each) => Object.entries(each.included));
  refuseSecrets([...Object.entries(files), ...included, configText], all, redact);
  const userSetConcurrency = [flags, asMap(limits), asMap(parsedMap(program.file, program.text).limits)].some(
    ({ concurrency }) => concurrency,
  );
  return {
    file: program.file,
    files,
    included: Object.fromEntries(included),
    config,
    concurrency: userSetConcurrency ? program.limits.concurrency : undefined,
  };
}

/** Refuses a file that holds a known secret, or a key that is written in an MCP server's `env`. */
function refuseSecrets(files: [string, string][], programs: Program[], redact: (text: string) => string): void {
  const servers = programs.flatMap(({ mcp }) => Object.values(mcp));
  const variables = servers.flatMap((server) => Object.entries(("env" in server && server.env) || {}));
  const serverKeys = createRedactor(
    Object.fromEntries(variables.map(([name, value]) => [name, typeof value === "string" ? value : ""])),
  );
  for (const [file, text] of files) {
    if (serverKeys.redact(redact(text)) === text) continue;
    refuse(
      `${shownPath(file)} holds a secret, and none may pass through Redis`,
      "remove it: each worker has its own keys",
    );
  }
}
