// What can be told of prices before a run, with no key.
import { dirname } from "node:path";
import { diskFiles } from "../compile/program-parts.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { createProblems, type Problems } from "../diagnostics/problems.ts";
import type { Program } from "../graph/program.ts";
import { priceOf, type Rates } from "../model/prices.ts";
import { connect } from "../model/routes.ts";
import { reviewerStep } from "../review/pick-reviewer.ts";
import { type Env, secretNames } from "../spec/secrets.ts";
import { fromYaml, inside, report, type Spot } from "../spec/source.ts";
import { isMap } from "../spec/values.ts";
import { needsOf, programsIn, willBeReviewed } from "./needs.ts";
import { unpriced } from "./preflight.ts";

/** A program whose providers can be asked about themselves, though not called. */
export const withAnyKeys = (program: Program): Program => ({
  ...program,
  providers: Object.fromEntries(
    Object.entries(program.providers).map(([name, each]) => [name, { ...each, api_key: "-" }]),
  ),
});

/** A tier's rates and its shortest cached prefix, if it has them. `settled` is false while its provider's address, on which they depend, is not known. */
export async function keylessRates(
  program: Program,
  name: string,
  env: Env,
): Promise<{ rates?: Rates; settled: boolean; minCachedTokens?: number }> {
  const tier = program.tiers[name];
  const declared = tier && program.providers[tier.provider];
  if (!declared) return { settled: false };
  const connection = connect(withAnyKeys(program), tier.provider, env);
  const settled = !("failed" in connection) && secretNames(declared.base_url).every((variable) => env[variable]);
  if ("failed" in connection) return { rates: await priceOf(tier, { name }, declared.type), settled };
  const minCachedTokens = program.registry.providers.get(declared.type)?.minCachedTokens?.(tier.model, connection);
  return { rates: await priceOf(tier, connection, declared.type), settled, minCachedTokens };
}

/** A diagnostic for each tier in use whose unknown price defeats the cost cap: placed at the cap, unless a flag set it. */
export async function unpricedUnderCap(program: Program, env: Env, byFlag: boolean): Promise<Diagnostic[]> {
  const problems = createProblems();
  let cap: Spot | undefined;
  for (const each of programsIn(program)) {
    const { tiers } = needsOf(each);
    if (each === program && willBeReviewed(program)) tiers.add(reviewerStep({ program }, "").tier);
    for (const name of tiers) {
      tiers.add(each.tiers[name]?.fallback ?? name);
      const { rates, settled } = await keylessRates(each, name, env);
      if (rates || !settled) continue;
      const { message, fix } = unpriced(each, name);
      cap ??= byFlag ? undefined : await capSpot(program, problems);
      if (cap) report(cap, message, fix);
      else problems.add(() => ({ message, fix }));
    }
  }
  return problems.list();
}

async function capSpot({ file, text }: Program, problems: Problems): Promise<Spot | undefined> {
  const spec = fromYaml(file, text, problems);
  const isOwn = isMap(spec?.value) && isMap(spec.value.limits) && "cost_usd" in spec.value.limits;
  const holder = isOwn ? spec : await diskFiles.config(dirname(file), problems);
  return typeof holder === "object" ? inside(holder.at, "limits", "cost_usd") : undefined;
}
