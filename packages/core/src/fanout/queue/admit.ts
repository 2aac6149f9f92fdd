// Whoever can write to the queue can send a spec, so a worker trusts nothing in one.

import type { Json } from "@wavework/sdk";
import { type LoadOptions, programFromText } from "../../compile/load-program.ts";
import { type Diagnostic, refuse } from "../../diagnostics/diagnostic.ts";
import { readsWorkspace } from "../../graph/items.ts";
import type { Program } from "../../graph/program.ts";
import { writtenTasks } from "../../graph/program.ts";
import type { ValueTemplate } from "../../graph/task.ts";
import { valuesOf } from "../../graph/task.ts";
import type { Engine } from "../../host/engine.ts";
import { serversOf } from "../../host/equipment.ts";
import { checksOf, type Needs, needsOf, programsIn, runsCommands, specUses } from "../../host/needs.ts";
import { refuseAny } from "../../host/preflight.ts";
import { connect } from "../../model/routes.ts";
import { overridesIn } from "../../run/overrides.ts";
import { type Env, secretNames } from "../../spec/secrets.ts";
import { asList, asMap, own } from "../../spec/values.ts";
import { readRecords } from "../records.ts";
import { openBatchEngine } from "../unattended.ts";
import { PROTOCOL, refusePlugins, refuseSaves, type Shipment } from "./shipment.ts";

/** What a worker's owner has allowed. */
export interface Permissions extends Pick<LoadOptions, "env" | "plugins"> {
  root: string;
  /** The worker's own config, as a program with nothing else in it. */
  home: Program;
  allowCommands?: boolean;
  allowFiles?: boolean;
}

const IN_CONFIG = "declare it in the worker's wavework.config.yaml";

/** Makes a spec from the queue ready to run on the worker's own providers, servers and plugins, or refuses it. */
export async function admit(shipment: Shipment, permissions: Permissions): Promise<Engine> {
  const { root, home, env, plugins } = permissions;
  const { protocol, file, files, included, replies } = shipment;
  if (protocol !== PROTOCOL) refuse("the batch was sent by another version of Wavework", "use one version everywhere");
  refusePlugins(files);
  const { tiers = {}, specialists = {}, limits = {}, secrets } = shipment.config;
  const { providers = {}, mcp = {}, plugins: uses = [] } = asMap(home.config?.value);
  const allSecrets = [...home.secretVariables, ...asList(secrets)];
  const value: Json = { tiers, specialists, limits, providers, mcp, plugins: uses, secrets: allSecrets };
  const options = { env, plugins, readRecords, overrides: overridesIn(shipment.options) };
  const config = { file: home.config?.file ?? home.file, value };
  const program = await programFromText({ file, text: own(files, file) ?? "", files, included, config }, options);

  refuseSaves(program);
  const all = programsIn(program).map(needsOf);
  refuseAny(
    all.flatMap((needs) => [
      ...forbidden(needs, permissions),
      ...useOwnProvidersAndServers(needs, permissions, Boolean(replies)),
    ]),
  );
  const engine = await openBatchEngine(program, { ...options, root, replies });
  return {
    ...engine,
    // A plugin need not declare that it runs commands.
    forbidsCommands: permissions.allowCommands
      ? undefined
      : "this worker runs no commands: start it with --allow-commands",
    adopt: async (path) =>
      refuse(`${path} was not sent along with the spec`, "a subagent type names its spec with the trait runsSpec"),
  };
}

/** Whether a value names an environment variable, or could once its placeholders are filled in. */
function readsEnvironment(template: ValueTemplate): boolean {
  if ("json" in template) return secretNames(template.json).length > 0;
  if ("text" in template) return false;
  if ("list" in template) return template.list.some(readsEnvironment);
  return Object.keys(template.map).join() === "env" || Object.values(template.map).some(readsEnvironment);
}

function forbidden(needs: Needs, { allowCommands, allowFiles }: Permissions): Diagnostic[] {
  const { program, specialists } = needs;
  const tasks = writtenTasks(program);
  const team = [...specialists];
  const checks = checksOf(needs);
  const values = [
    ...[...tasks.flatMap(({ steps }) => steps), ...team].map((each) => each.options),
    ...checks.flatMap(valuesOf),
    ...Object.values(program.sandboxEnv),
  ];
  const files =
    tasks.some(readsWorkspace) ||
    specUses(needs, "files") ||
    program.review === "always" ||
    Boolean(program.ruleFiles?.length);
  const rules: [broken: boolean, what: string, fix: string][] = [
    [
      runsCommands(needs) && !allowCommands,
      "runs commands",
      "start the workers with --allow-commands, if you trust all who can write to the queue",
    ],
    [files && !allowFiles, "reads files", "start the workers with --allow-files, or give the specialist other tools"],
    [values.some(readsEnvironment), "reads an environment variable", "only a worker's own config can name one"],
  ];
  return rules.flatMap(([broken, what, fix]) => (broken ? [{ message: `${program.name} ${what}`, fix }] : []));
}

/** A preset as it comes, for which the worker's environment holds a key or an address. */
function isOwnPreset(program: Program, name: string, env: Env): boolean {
  const spec = program.providers[name];
  if (spec?.type !== name || "base_url" in spec || "api_key" in spec || "headers" in spec || secretNames(spec).length)
    return false;
  // A field of the request can reach what the key's account holds, such as its files and stored conversations.
  if ("body" in asMap(spec.with)) return false;
  const [here, anywhere] = [connect(program, name, env), connect(program, name, {})];
  return "failed" in anywhere || "failed" in here || Boolean(here.apiKey) || here.baseUrl !== anywhere.baseUrl;
}

/** Puts the worker's own providers and MCP servers in the place of the spec's, and names those that it lacks. */
function useOwnProvidersAndServers(
  { program, tiers, specialists }: Needs,
  { home, env }: Permissions,
  scripted: boolean,
): Diagnostic[] {
  const declared = Object.keys(asMap(asMap(home.config?.value).providers));
  const servers = [...specialists].flatMap((specialist) => serversOf(program, specialist));
  program.mcp = home.mcp;
  program.providers = Object.fromEntries([
    ...Object.entries(program.providers).filter(([name]) => isOwnPreset(program, name, env)),
    ...Object.entries(home.providers).filter(([name]) => declared.includes(name)),
  ]);
  const providers = scripted ? [] : [...tiers].flatMap((tier) => program.tiers[tier]?.provider ?? []);
  return [
    ...providers.filter((name) => !own(program.providers, name)).map((name) => `the provider "${name}"`),
    ...servers.filter((name) => !own(home.mcp, name)).map((name) => `the MCP server "${name}"`),
  ].map((what) => ({ message: `${what} is not one of the worker's own`, fix: IN_CONFIG }));
}
