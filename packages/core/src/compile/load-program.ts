import { dirname, resolve } from "node:path";
import type { Json, Plugin } from "@wavework/sdk";
import { createProblems, unlessRefused } from "../diagnostics/problems.ts";
import type { Program } from "../graph/program.ts";
import { giveWayTo } from "../registry/registry.ts";
import { conform } from "../spec/conform.ts";
import { fileValuesIn } from "../spec/file-values.ts";
import * as specSchema from "../spec/generated/spec.js";
import { shownPath } from "../spec/read-text.ts";
import type { SpecFile } from "../spec/schema.ts";
import { resolveSettings } from "../spec/settings.ts";
import { fromYaml, report, type Spot } from "../spec/source.ts";
import type { Overrides } from "../spec/spec.ts";
import { checkNestedInputs } from "./check-nested-inputs.ts";
import { checkNestedSize, MOST_NESTING } from "./check-nested-size.ts";
import { compileProgram } from "./compile-program.ts";
import type { NestedUse } from "./context.ts";
import { includeFiles } from "./include-files.ts";
import {
  diskFiles,
  givenFiles,
  type Loading,
  loadConfigFor,
  loadRegistry,
  loadSpecialists,
  type ProgramFiles,
  readNamed,
} from "./program-parts.ts";

export interface LoadOptions {
  /** The built-in ones. */
  plugins: Plugin[];
  env: Record<string, string | undefined>;
  overrides?: Overrides;
  /** For `for_each: { rows }`. It is passed in because the readers belong to batches, a later layer. */
  readRecords: Program["readRecords"];
  /** For an evaluation, which leaves out `then` and `branch`. */
  isTrial?: boolean;
  /** The spec that runs this one. */
  parent?: Program;
}

const MOST_SPECS = 500;

/**
 * A spec file, with all that it names, as a program. Throws one Refusal that holds every diagnostic.
 * With `text`, the spec's own file need not exist.
 */
export function loadProgram(file: string, options: LoadOptions, text?: string): Promise<Program> {
  const spec = resolve(file);
  const read = (path: string) => (path === spec && text) || diskFiles.read(path);
  return loadFrom({ ...diskFiles, read }, spec, options);
}

/**
 * The same without the disk, from a program's own `file`, `text` and `config`. `files` holds the text of its agent
 * files and nested specs, by absolute path. Only plugins are still loaded from where they are named.
 */
export function programFromText(
  {
    file,
    text,
    config,
    files,
    included = {},
  }: Pick<Program, "file" | "text" | "config"> & { files?: Record<string, string>; included?: Program["included"] },
  options: LoadOptions,
): Promise<Program> {
  return loadFrom(givenFiles({ ...files, [resolve(file)]: text }, included, config), resolve(file), options);
}

async function loadFrom(
  files: ProgramFiles,
  file: string,
  { plugins, env, overrides = {}, readRecords, isTrial, parent }: LoadOptions,
): Promise<Program> {
  const loading: Loading = {
    files,
    problems: createProblems(),
    builtins: plugins,
    env,
    overrides,
    readRecords,
    isTrial,
    specs: 0,
  };
  return unlessRefused(loading.problems, await load(file, loading, parent, parent ? [parent.file] : []));
}

/** `above` lists the specs that lead to this one, and `namedAt` is where the last of them names it. */
async function load(
  file: string,
  loading: Loading,
  parent: Program | undefined,
  above: string[],
  namedAt?: Spot,
): Promise<Program | undefined> {
  const text = readNamed(file, loading, namedAt);
  const yaml = text === undefined ? undefined : fromYaml(file, text, loading.problems);
  const spec = yaml && conform<SpecFile>(yaml, specSchema);
  if (text === undefined || !spec) return undefined;

  const { config, broken } = await loadConfigFor(dirname(file), loading);
  const expectFiles = fileValuesIn({ expect: spec.value.expect }).map((each) => resolve(dirname(file), each.file));
  const included = includeFiles(spec, loading);
  const includedByConfig = config ? includeFiles(config, loading) : {};
  const written = config ? [config, spec] : [spec];
  const plugins = await loadRegistry(written, parent, loading);
  // Without the config or a plugin, every name that it would have brought would be reported as unknown.
  if (broken || !plugins) return undefined;
  const { registry, pluginUses } = plugins;
  const { env, overrides } = loading;
  const settings = await resolveSettings({ spec, config, parent, overrides }, registry.providers);
  giveWayTo(Object.keys(settings.mcp), registry);
  const available = { tiers: settings.tiers, tools: registry.tools, servers: Object.keys(settings.mcp) };
  const { specialists, agentFiles, notices } = await loadSpecialists(written, available, loading);
  const { compiled, nested } = await compileProgram({
    ...{ spec, config, settings, registry, specialists, env },
    branch: parent ? undefined : overrides.branch,
    tier: overrides.tier,
    isTrial: loading.isTrial,
  });

  const program: Program = {
    ...compiled,
    ...(loading.isTrial && { afterwards: [], branch: undefined }),
    text,
    included,
    expectFiles,
    readRecords: loading.readRecords,
    notices: [...notices, ...compiled.notices],
    pluginUses,
    config: config && { file: config.at.source.file, value: config.value as Json },
    nested: new Map(),
    sources: [
      file,
      ...(config ? [config.at.source.file] : []),
      ...agentFiles,
      ...Object.keys({ ...included, ...includedByConfig }),
      ...plugins.files,
    ],
    secrets: plugins.secrets,
    unset: plugins.unset,
  };
  await loadNested(program, nested, loading, [...above, file]);
  checkNestedSize(program, nested);
  const all = [program, ...program.nested.values()];
  return {
    ...program,
    sources: [...new Set(all.flatMap(({ sources }) => sources))],
    notices: [...new Set(all.flatMap(({ notices }) => notices))],
    secrets: all.flatMap(({ secrets }) => secrets),
    unset: all.flatMap(({ unset }) => unset),
  };
}

async function loadNested(program: Program, uses: NestedUse[], loading: Loading, chain: string[]): Promise<void> {
  const tried = new Set<string>();
  for (const { file, at, inputs } of uses) {
    if (chain.includes(file)) {
      const cycle = [...chain.slice(chain.indexOf(file)), file].map(shownPath).join(" → ");
      report(at, `these specs run one another without end: ${cycle}`);
    } else if (chain.length > MOST_NESTING) report(at, `specs are nested more than ${MOST_NESTING} deep here`);
    else if (!tried.has(file)) {
      tried.add(file);
      if (++loading.specs === MOST_SPECS + 1) report(at, `one run can hold at most ${MOST_SPECS} nested specs`);
      const inner = loading.specs > MOST_SPECS ? undefined : await load(file, loading, program, chain, at);
      if (inner) program.nested.set(file, inner);
    }
    const inner = program.nested.get(file);
    if (inner && inputs) checkNestedInputs(inner, inputs);
  }
}
