import type { Connection, ModelFault } from "@wavework/sdk";
import { messageOf } from "../../diagnostics/diagnostic.ts";
import { suggest } from "../../diagnostics/nearest.ts";
import type { Program } from "../../graph/program.ts";
import type { Route } from "../../model/gateway.ts";
import type { ProviderState } from "../../model/provider-state.ts";
import { addressOf, connect, describeProvider, type Routes } from "../../model/routes.ts";
import { type Env, secretNames } from "../../spec/secrets.ts";
import { type Finding, note, ok, problem } from "./finding.ts";

const WAIT_SECONDS = 15;

type Listing = { findings: Finding[]; models?: string[] };

export interface ModelChecks {
  routes: Routes;
  env: Env;
  /** Each server's answer, so that it is asked only once. */
  listings: Map<ProviderState, Promise<Listing>>;
}

/** Checks some tiers and their fallbacks. A provider whose key is missing is not contacted. */
export async function checkTiers(program: Program, tiers: Iterable<string>, checks: ModelChecks): Promise<Finding[]> {
  const all = new Set(tiers);
  for (const name of all) all.add(program.tiers[name]?.fallback ?? name);
  return (await Promise.all([...all].map((name) => checkTier(program, name, checks)))).flat();
}

async function checkTier(program: Program, name: string, { routes, env, listings }: ModelChecks): Promise<Finding[]> {
  const tier = program.tiers[name];
  if (!tier) return [];
  const about = `provider "${tier.provider}"`;
  const unset = secretNames(program.providers[tier.provider]).filter((variable) => !env[variable]);
  if (unset.length > 0) return unset.map((each) => problem(`${about}: ${each} is not set`, `export ${each}=…`));
  const connection = connect(program, tier.provider, env);
  if ("failed" in connection) {
    const [cause, fix] = connection.failed.split(/[.:] (.*)/s);
    return [problem(`${about}: ${cause}`, fix)];
  }

  // The fallback is left out, because it is checked as a tier of its own.
  const route = await routes.to({ ...program, tiers: { [name]: { ...tier, fallback: undefined } } }, name);
  const provider = await routes.provider(program, tier.provider);
  const listing = listings.get(provider) ?? askServer(provider, addressSetting(program, connection, env), env);
  listings.set(provider, listing);
  const { findings, models } = await listing;
  return [...findings, ...checkModel(route, models), checkPrice(route, program.limits.cost_usd !== undefined)];
}

/** Returns the variable or key that gave a connection its address. A variable did if the address differs without it. */
function addressSetting(program: Program, { name, baseUrl }: Connection, env: Env): string {
  const decides = (variable: string) => {
    const without = connect(program, name, { ...env, [variable]: undefined });
    return "failed" in without || without.baseUrl !== baseUrl;
  };
  const [named] = secretNames(program.providers[name]?.base_url);
  return (
    named ??
    Object.keys(env).find((each) => /_(URL|ENDPOINT|HOST)$/.test(each) && decides(each)) ??
    `providers.${name}.base_url`
  );
}

/** What a provider's `models` returns. */
type ModelList = string[] | ModelFault | undefined;

/** Asks a server for its models. `setting` is the variable or key that holds its address. */
async function askServer(
  { provider, options, connection }: ProviderState,
  setting: string,
  env: Env,
): Promise<Listing> {
  const address = addressOf(connection);
  const about = describeProvider(connection.name, address);
  if (!provider.models) return { findings: [note(`${about}: not checked, as its plugin cannot list models`)] };

  const signal = AbortSignal.timeout(WAIT_SECONDS * 1000);
  async function listAt(baseUrl?: string): Promise<ModelList> {
    try {
      return await provider.models?.(options, { connection: { ...connection, baseUrl }, env, signal });
    } catch (error) {
      return { failed: signal.aborted ? `no answer within ${WAIT_SECONDS} s` : messageOf(error), kind: "unreachable" };
    }
  }

  const answer = await listAt(connection.baseUrl);
  const key = connection.apiKey ? "with a key" : "with no key";
  if (!answer) return { findings: [ok(`${about} answers, ${key}; its list doesn't say which models it takes`)] };
  if (Array.isArray(answer)) return { findings: [ok(`${about} answers, ${key}`)], models: answer };

  const mayLackVersion = answer.failed.startsWith("HTTP 404") && address && !/\/v\d/.test(address);
  if (mayLackVersion && isFromApi(await listAt(connection.baseUrl?.replace(/\/?(\?|$)/, "/v1$1")))) {
    const finding = problem(`${about}: HTTP 404, but it answers under /v1`, `add /v1 to the address in ${setting}`);
    return { findings: [finding] };
  }
  return { findings: [explain(about, answer, `providers.${connection.name}`, setting)] };
}

/** Even a refused key shows that the API is at that address. */
const isFromApi = (answer: ModelList): boolean =>
  !answer || Array.isArray(answer) || answer.kind === "auth" || answer.kind === "forbidden";

function explain(about: string, { failed, kind }: ModelFault, place: string, setting: string): Finding {
  const message = `${about}: ${failed}`;
  // A server may serve completions and no list, and a key may be allowed only the former.
  if (/^HTTP (40[45]|501)|api\.model\.read/.test(failed)) {
    const unlisted = note(`${about} answers, but lists no models: ${failed}`, `if runs fail too, check ${setting}`);
    return { ...unlisted, doubt: failed.startsWith("HTTP 404") };
  }
  if (kind === "auth" || kind === "forbidden" || kind === "blocked") {
    return problem(message, `set a valid key, in the provider's variable or ${place}.api_key`);
  }
  if (kind === "unknown_model") return problem(message, "use a provider that serves this account and region");
  if (kind === "quota") return problem(message, "add credit, or raise the account's limit");
  if (kind === "rate_limit") return note(message, "try again in a minute");
  return problem(message, `check that the server is running, and its address (${setting}) and any proxy`);
}

function checkModel({ tier, model, provider }: Route, models: string[] | undefined): Finding[] {
  if (!models) return [];
  // A server may list a snapshot and take its alias, or take a listed model with a routing suffix.
  const alias = (id: string) =>
    id.replace(/-\d{8}$/, "") === model || model.replace(/:(nitro|floor|online)$/, "") === id;
  if (models.includes(model) || models.some(alias)) return [ok(`tier "${tier}": the model "${model}" is listed`)];
  const hint = suggest(model, models);
  return [
    problem(
      `tier "${tier}": the provider "${provider}" doesn't list the model "${model}"`,
      `set tiers.${tier} to a model that it has${hint ? `; ${hint}` : ""}`,
    ),
  ];
}

function checkPrice({ tier, model, rates }: Route, costCap: boolean): Finding {
  if (rates)
    return ok(`tier "${tier}": "${model}" costs $${rates.input} in and $${rates.output} out per million tokens`);
  return (costCap ? problem : note)(
    `tier "${tier}": the price of "${model}" is unknown, so ${costCap ? "the cost cap cannot be enforced" : "no cost is shown"}`,
    `set tiers.${tier}.price to { input: …, output: … }, in USD per million tokens`,
  );
}
