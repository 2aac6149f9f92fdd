// The batch service behind each tier that a program uses.

import type { BatchService } from "@wavework/sdk";
import { refuse } from "../../diagnostics/diagnostic.ts";
import type { Program } from "../../graph/program.ts";
import type { Engine } from "../../host/engine.ts";
import { needsOf, programsIn } from "../../host/needs.ts";
import type { Route } from "../../model/gateway.ts";
import type { ProviderState } from "../../model/provider-state.ts";
import { createRoutes, describeRoute } from "../../model/routes.ts";
import type { Env } from "../../spec/secrets.ts";

export type Served = Map<Route, { state: ProviderState; service: BatchService }>;

type Reachable = Pick<Engine, "program" | "routes" | "env">;

/** Refuses a tier that has no batch service. */
export async function servedRoutes({ program, routes, env }: Reachable, signal: AbortSignal): Promise<Served> {
  const served: Served = new Map();
  for (const each of programsIn(program)) {
    for (const tier of needsOf(each).tiers) {
      const route = await routes.to(each, tier);
      served.set(route, await serviceOf(route, { program: each, routes, env }, signal));
    }
  }
  return served;
}

/** The same check for a plan, which needs no key. It passes over a provider whose address is not set yet. */
export async function checkServicesAhead(program: Program, env: Env): Promise<void> {
  const routes = createRoutes(env, false);
  for (const each of programsIn(program)) {
    const providers = Object.entries(each.providers).map(([name, declared]) => [name, { ...declared, api_key: "-" }]);
    const keyed = { ...each, providers: Object.fromEntries(providers) };
    for (const tier of needsOf(each).tiers) {
      const route = await routes.to(keyed, tier).catch(() => undefined);
      if (route) await serviceOf(route, { program: keyed, routes, env }, new AbortController().signal);
    }
  }
}

async function serviceOf(route: Route, { program, routes, env }: Reachable, signal: AbortSignal) {
  const state = await routes.provider(program, route.provider);
  const service = await state.provider.batches?.(state.options, { connection: state.connection, env, signal });
  if (service) return { state, service };
  return refuse(
    `--batch-api needs a batch service, and there is none for ${describeRoute(route)}`,
    "use a provider of the type openai with api: responses, or of the type anthropic; or leave the flag out",
  );
}
