// The files that a spec names or lies beside: its config, plugins and agent files.
import { dirname, resolve } from "node:path";
import type { Json, Plugin } from "@wavework/sdk";
import type { Diagnostic, Place } from "../diagnostics/diagnostic.ts";
import type { Problems } from "../diagnostics/problems.ts";
import type { Program } from "../graph/program.ts";
import { createRegistry } from "../registry/registry.ts";
import type { Available } from "../spec/agent-file.ts";
import { conform } from "../spec/conform.ts";
import { findConfig } from "../spec/find-config.ts";
import { readText, shownPath } from "../spec/read-text.ts";
import type { ConfigFile } from "../spec/schema.ts";
import { entriesOf } from "../spec/settings.ts";
import { fromValue, inside, report, type Spot, type Written } from "../spec/source.ts";
import type { Overrides } from "../spec/spec.ts";
import { exactData } from "../spec/spelling.ts";
import { own } from "../spec/values.ts";
import type { SpecialistSource } from "./compile-specialists.ts";

/** Where a program's files come from. */
export interface ProgramFiles {
  read(file: string): string | Diagnostic;
  /** Reads a file that is named by `{ file: PATH }`, and is never loaded as a spec. */
  readIncluded(file: string): string | Diagnostic;
  /** The config for specs in a folder: "none" if there is none, and nothing if it could not be loaded. */
  config(folder: string, problems: Problems): Promise<Written<Json> | "none" | undefined>;
}

/** What a spec and all those nested in it are loaded with. */
export interface Loading {
  files: ProgramFiles;
  problems: Problems;
  builtins: Plugin[];
  env: Record<string, string | undefined>;
  overrides: Overrides;
  readRecords: Program["readRecords"];
  isTrial?: boolean;
  /** How many nested specs have been loaded. */
  specs: number;
}

export const diskFiles: ProgramFiles = {
  read: readText,
  readIncluded: readText,
  async config(folder, problems) {
    const file = findConfig(folder);
    return file ? (await import("../spec/load-config.ts")).loadConfig(file, problems) : "none";
  },
};

type Texts = Record<string, string>;

const readFrom = (texts: Texts) => (file: string) =>
  own(texts, file) ?? { message: `${shownPath(file)} was not sent along with the spec` };

export const givenFiles = (texts: Texts, included: Texts, config: Program["config"]): ProgramFiles => ({
  read: readFrom(texts),
  readIncluded: readFrom(included),
  config: async (_, problems) => (config ? fromValue(config.file, config.value, problems) : "none"),
});

/** A file's text. If it cannot be read, that is reported where the file is named. */
export function readNamed(file: string, { files, problems }: Loading, at?: Spot, fix?: string): string | undefined {
  const text = files.read(file);
  if (typeof text === "string") return text;
  return void (at ? report(at, text.message, text.fix ?? fix) : problems.add(() => text));
}

export async function loadConfigFor(
  folder: string,
  { files, problems }: Loading,
): Promise<{ config?: Written<ConfigFile>; broken?: boolean }> {
  const found = await files.config(folder, problems);
  if (found === "none") return {};
  const config =
    found && conform<ConfigFile>({ ...found, value: found.value ?? {} }, await import("../spec/generated/config.js"));
  return { config: config && withOwnSpecialists(config), broken: !config };
}

/** A config module's export outlives a load, so the files that its specialists include go into a copy. */
function withOwnSpecialists({ value, at }: Written<ConfigFile>): Written<ConfigFile> {
  const copies = Object.entries(value.specialists ?? {}).map(([name, entry]) => [
    name,
    typeof entry === "string" ? entry : { ...entry },
  ]);
  return { value: copies.length ? { ...value, specialists: Object.fromEntries(copies) } : value, at };
}

/** The built-in plugins, the parent's, and those that these files add. Returns nothing if one could not be loaded. */
export async function loadRegistry(
  written: Written<ConfigFile>[],
  parent: Program | undefined,
  { builtins, env, problems }: Loading,
) {
  const present = parent?.registry.plugins ?? builtins;
  const inherited = parent?.pluginUses ?? [];
  const added = written
    .flatMap(({ value, at }) =>
      (value.plugins ?? []).flatMap((entry, index) => {
        const use = {
          ...(typeof entry === "string" ? { use: entry } : (exactData(entry) as typeof entry)),
          from: at.source.file,
        };
        const key = JSON.stringify([
          /^\.|\.[cm]?[jt]s$/.test(use.use) ? resolve(dirname(use.from), use.use) : use.use,
          use.with,
        ]);
        // A stand-in, since finding the real place means parsing the file again.
        const place: Place = { file: use.from, line: 1, column: 1, length: 1, source: "" };
        return { key, use: { ...use, place }, at: inside(at, "plugins", index, "use") };
      }),
    )
    .filter(({ key }) => !inherited.includes(key));
  const pluginUses = [...inherited, ...added.map(({ key }) => key)];
  if (added.length === 0) return { registry: createRegistry(present), pluginUses, files: [], secrets: [], unset: [] };

  const { loadPlugins } = await import("../registry/load-plugins.ts");
  const uses = added.map(({ use }) => use);
  const { plugins, files, secrets, unset, diagnostics } = await loadPlugins(uses, { builtins: present, env });
  const placed = (diagnostic: Diagnostic): Diagnostic => {
    const at = added.find(({ use }) => use.place === diagnostic.place)?.at;
    return at ? { ...diagnostic, place: at.source.locate?.(at.path) } : diagnostic;
  };
  for (const diagnostic of diagnostics) problems.add(() => placed(diagnostic));
  if (diagnostics.length > 0) return undefined;
  return { registry: createRegistry([...present, ...plugins]), pluginUses, files, secrets, unset: unset.map(placed) };
}

export async function loadSpecialists(written: Written<ConfigFile>[], available: Available, loading: Loading) {
  const specialists = new Map<string, SpecialistSource>();
  const agentFiles: string[] = [];
  const notices: string[] = [];
  for (const [name, { value, at }] of new Map(entriesOf(written, "specialists"))) {
    if (typeof value !== "string") {
      specialists.set(name, { value, at });
      continue;
    }
    const file = resolve(dirname(at.source.file), value);
    const text = readNamed(
      file,
      loading,
      at,
      "text here is the path of an agent file; for instructions, write { instructions: … }",
    );
    const parsed =
      text === undefined
        ? undefined
        : (await import("../spec/agent-file.ts")).parseAgentFile(shownPath(file), text, available);
    for (const diagnostic of parsed?.diagnostics ?? []) loading.problems.add(() => diagnostic);
    specialists.set(name, { value: parsed?.specialist ?? {}, at, fromAgentFile: true });
    agentFiles.push(file);
    notices.push(...(parsed?.notices ?? []));
  }
  return { specialists, agentFiles, notices };
}
