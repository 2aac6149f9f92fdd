import type { Connection, Json, ModelFault, Provider } from "@wavework/sdk";
import { createSlots, type Slots } from "../control/slots.ts";
import type { Program } from "../graph/program.ts";
import { type Env, resolveSecrets } from "../spec/secrets.ts";
import type { Tier } from "../spec/spec.ts";
import { withDefaults } from "../spec/with-defaults.ts";
import { priceOf, type Rates } from "./prices.ts";

/** One provider, and what all of its callers have learned about it. */
export interface Lane {
  provider: Provider<Json>;
  options: Json;
  connection: Connection;
  slots?: Slots;
  /** Nobody sends before this time. */
  coolUntil: number;
  /** It has given a reply, so its faults are likely to pass. */
  answered: boolean;
  /** The requests that are under way while it has given no reply. */
  firstRequests: Set<Promise<unknown>>;
  /** How many requests it has forbidden, without saying why, since its last reply. */
  forbidden: number;
  /** By model: a fault that is no use asking about again for a while. */
  broken: Map<string, { fault: ModelFault; until: number }>;
}

/** The way to a tier's model. It has no lane when the replies are scripted. */
export interface Route extends Omit<Tier, "fallback"> {
  tier: string;
  lane?: Lane;
  rates?: Rates;
  fallback?: Route;
}

export interface Routes {
  /** Throws, saying what to mend, if the tier's provider isn't set up. */
  to(program: Program, tier: string): Promise<Route>;
  lanes: Map<string, Lane>;
}

/** A provider's address and credentials, with its type's defaults. */
export function connect(program: Program, name: string, env: Env): Connection | { failed: string } {
  const spec = program.providers[name];
  const provider = spec && program.registry.providers.get(spec.type);
  if (!provider) return { failed: "it is not declared" };
  const { base_url, api, api_key, headers } = resolveSecrets(spec, env);
  const declared = { name, baseUrl: base_url, api, apiKey: api_key, headers };
  return provider.connect?.(declared, env) ?? declared;
}

export function createRoutes(env: Env, scripted: boolean): Routes {
  const lanes = new Map<string, Lane>();
  const routes = new Map<Tier | undefined, Promise<Route>>();

  async function laneOf(program: Program, name: string): Promise<Lane> {
    const spec = program.providers[name];
    const connection = connect(program, name, env);
    const provider = spec && (program.registry.providers.get(spec.type) as Provider<Json> | undefined);
    if ("failed" in connection) throw new Error(`provider "${name}": ${connection.failed}`);
    if (!provider) throw new Error(`provider "${name}" is not declared`);
    const options = await withDefaults(provider.input, resolveSecrets(spec.with ?? {}, env));
    const slots = spec.concurrency ? createSlots(spec.concurrency) : undefined;
    // Nested specs that declare the same provider share its queue and its cool-down.
    const key = JSON.stringify([name, spec]);
    const lane = lanes.get(key) ?? {
      provider,
      options,
      connection,
      slots,
      coolUntil: 0,
      answered: false,
      firstRequests: new Set(),
      forbidden: 0,
      broken: new Map(),
    };
    lanes.set(key, lane);
    return lane;
  }

  async function open(program: Program, name: string): Promise<Route> {
    const tier = program.tiers[name];
    if (!tier) throw new Error(`there is no tier "${name}"`);
    if (scripted) return { ...tier, tier: name, fallback: undefined };
    const lane = await laneOf(program, tier.provider);
    const fallback = tier.fallback === undefined ? undefined : await to(program, tier.fallback);
    return {
      ...tier,
      tier: name,
      lane,
      rates: await priceOf(tier, lane.connection, program.providers[tier.provider]?.type),
      fallback,
    };
  }

  function to(program: Program, name: string): Promise<Route> {
    const route = routes.get(program.tiers[name]) ?? open(program, name);
    routes.set(program.tiers[name], route);
    return route;
  }

  return { to, lanes };
}

/** Names a route in a message. The URL loses any credentials and query that it holds. */
export function describeRoute({ tier, model, provider, lane }: Route): string {
  const url = lane?.connection.baseUrl?.replace(/\/\/[^/]*@/, "//").replace(/\?.*/, "");
  return `provider "${provider}"${url ? ` at ${url}` : ""}, tier "${tier}", model "${model}"`;
}
