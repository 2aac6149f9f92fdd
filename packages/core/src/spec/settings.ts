import type { Provider } from "@wavework/sdk";
import { suggest } from "../diagnostics/nearest.ts";
import { checkOptions } from "./check-options.ts";
import { readDuration } from "./duration.ts";
import type { ConfigFile, SpecFile } from "./schema.ts";
import { inside, lostAKey, report, type Spot, type Written } from "./source.ts";
import type { Limits, McpServerSpec, Overrides, ProviderSpec, Secret, Settings } from "./spec.ts";
import { asOptions } from "./spelling.ts";
import { checkUnusedProviders, resolveTiers, tiersInFlag } from "./tiers.ts";

export interface SettingsSources {
  spec: Written<SpecFile>;
  config?: Written<ConfigFile>;
  /** For a nested spec: the settings of the one that runs it, and the config that those already hold. */
  parent?: Settings & { config?: { file: string } };
  overrides: Overrides;
}

type Section = "providers" | "tiers" | "specialists" | "mcp";
type Entry<S extends Section> = NonNullable<ConfigFile[S]>[string];

/** A section's entries from each file in turn, so that a later one replaces an earlier one of the same name. */
export function entriesOf<S extends Section>(
  files: (Written<ConfigFile> | undefined)[],
  section: S,
): [string, Written<Entry<S>>][] {
  return files.flatMap((file) =>
    file
      ? Object.entries(file.value[section] ?? {}).map(([name, value]): [string, Written<Entry<S>>] => [
          name,
          { value: value as Entry<S>, at: inside(file.at, section, name) },
        ])
      : [],
  );
}

export async function resolveSettings(
  { spec, config, parent, overrides }: SettingsSources,
  types: Map<string, Provider>,
): Promise<Settings> {
  const files = [config?.at.source.file === parent?.config?.file ? undefined : config, spec];
  const providers = new Map(Object.entries(parent?.providers ?? {}));
  for (const [name, entry] of new Map(entriesOf(files, "providers")))
    providers.set(name, await resolveProvider(name, entry, types));

  const usable = new Set([...providers.keys(), ...types.keys()]);
  const { provider } = overrides;
  if (provider !== undefined && !usable.has(provider)) {
    spec.at.source.problems.add(() => ({
      message: `--provider: unknown provider "${provider}"`,
      fix: suggest(provider, usable),
    }));
  }
  const declared = entriesOf(files, "tiers");
  const tiers = resolveTiers(declared, parent?.tiers, usable, overrides);
  // A provider that is unused because its name was misspelt is no further mistake.
  if (provider === undefined && Object.values(tiers).every((tier) => usable.has(tier.provider)))
    checkUnusedProviders(declared, tiers, spec.value, config?.value);
  const asked = parent || overrides.tier === undefined ? [] : tiersInFlag(overrides.tier);
  for (const unknown of asked.filter((name) => !Object.hasOwn(tiers, name))) {
    spec.at.source.problems.add(() => ({
      message: `--tier: unknown tier "${unknown}"`,
      fix: `use one of: ${Object.keys(tiers).join(", ")}`,
    }));
  }
  for (const tier of Object.values(tiers))
    if (!providers.has(tier.provider)) providers.set(tier.provider, { type: tier.provider });

  const servers = entriesOf(files, "mcp").map(([name, entry]) => [name, resolveServer(entry)]);
  const { network = false, writable = [] } = { ...config?.value.sandbox, ...spec.value.sandbox };
  return {
    providers: Object.fromEntries(providers),
    tiers,
    mcp: { ...parent?.mcp, ...Object.fromEntries(servers) },
    sandbox: { network, writable },
    secretVariables: [config, spec].flatMap((file) => file?.value.secrets ?? []),
    limits: resolveLimits(config ? [config, spec] : [spec], overrides),
    schedule: resolveSchedule(spec, parent && spec.value.goal ? undefined : overrides.schedule),
    review: spec.value.review ?? "changes",
    reuse: overrides.reuse ?? spec.value.reuse ?? false,
  };
}

async function resolveProvider(
  name: string,
  { value, at }: Written<Entry<"providers">>,
  types: Map<string, Provider>,
): Promise<ProviderSpec> {
  const type = value.type ?? (types.has(name) ? name : "openai-compatible");
  if (value.type !== undefined && !types.has(type))
    report(inside(at, "type"), `unknown provider type "${type}"`, suggest(type, types.keys()));
  checkAddress(value.base_url, inside(at, "base_url"));
  checkSecrets({ api_key: value.api_key }, at);
  checkSecrets(value.headers, inside(at, "headers"));
  const input = types.get(type)?.input;
  if (!input) {
    if (types.has(type) && Object.keys(value.with ?? {}).length > 0)
      report(inside(at, "with"), `the provider type "${type}" takes no options`, "remove it", "key");
    return { ...value, type };
  }
  await checkOptions(value.with ?? {}, input, (path) => inside(at, "with", ...path));
  return { ...value, type, ...(value.with && { with: asOptions(value.with, input) as ProviderSpec["with"] }) };
}

function resolveServer({ value, at }: Written<Entry<"mcp">>): McpServerSpec {
  const [kind, others] = value.url === undefined ? ["command", ["headers"]] : ["url", ["command", "args", "env"]];
  if (!(kind in value) && !lostAKey(at)) report(at, 'an MCP server needs "command" or "url"', undefined, "key");
  for (const key of others.filter((other) => kind in value && other in value)) {
    report(
      inside(at, key),
      `"${key}" doesn't go with "${kind}"`,
      "a server has command, args and env, or url and headers",
      "key",
    );
  }
  checkAddress(value.url, inside(at, "url"));
  checkSecrets(value.env, inside(at, "env"));
  checkSecrets(value.headers, inside(at, "headers"));
  return value as McpServerSpec;
}

const OTHER_SYNTAX =
  /\$\{\{?\s*(?:env[.:]|secrets\.)?(\w+)|^(?:Bearer )?\$([A-Z_][A-Z\d_]*)$|\{(?:env[.:]\s*(\w+)|inputs\.)/;

/** Text such as `${KEY}` would be sent as it is. */
function checkSecrets(secrets: Record<string, Secret | undefined> | undefined, at: Spot): void {
  for (const [key, secret] of Object.entries(secrets ?? {})) checkSecret(secret, inside(at, key));
}

function checkSecret(secret: Secret | undefined, at: Spot): boolean {
  const match = typeof secret === "string" && OTHER_SYNTAX.exec(secret);
  if (!match) return true;
  const variable = match.slice(1).find(Boolean) ?? "NAME";
  report(
    at,
    "variables and placeholders are not filled in here",
    `write { env: ${variable} }, with the whole value in that variable`,
  );
  return false;
}

function checkAddress(url: Secret | undefined, at: Spot): void {
  if (typeof url === "string" && checkSecret(url, at) && !(/^https?:\/\//i.test(url) && URL.canParse(url))) {
    report(at, "this is not a web address", "start it with http:// or https://");
  }
}

function resolveLimits(files: Written<ConfigFile>[], { concurrency, tokens, costUsd }: Overrides): Limits {
  const limits: Omit<Limits, "wave_size"> & Partial<Limits> = {
    concurrency: 8,
    context_chars: 8000,
    timeoutMs: 600_000,
    retries: 1,
    turns: 40,
    searches: 5,
    plan_size: 24,
    replans: 3,
    fixes: 2,
  };
  for (const { value, at } of files) {
    const { timeout, ...rest } = value.limits ?? {};
    Object.assign(limits, rest, {
      timeoutMs: readDuration(timeout, inside(at, "limits", "timeout")) ?? limits.timeoutMs,
    });
  }
  if (concurrency !== undefined) limits.concurrency = concurrency;
  if (tokens !== undefined) limits.tokens = tokens;
  if (costUsd !== undefined) limits.cost_usd = costUsd;
  return { wave_size: limits.concurrency, ...limits };
}

function resolveSchedule({ value, at }: Written<SpecFile>, flag: Overrides["schedule"]): Settings["schedule"] {
  const schedule = flag ?? value.schedule ?? "waves";
  if (schedule === "eager" && value.goal !== undefined) {
    const message = "a spec with a goal cannot run eagerly: its supervisor works at the barriers between waves";
    report(
      inside(at, flag ? "goal" : "schedule"),
      message,
      flag ? "leave out --schedule eager" : "remove the schedule, or the goal",
    );
  }
  return schedule;
}
