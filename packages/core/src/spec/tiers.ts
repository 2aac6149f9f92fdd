import { suggest } from "../diagnostics/nearest.ts";
import type { ConfigFile, TierEntry } from "./schema.ts";
import { inside, lostAKey, report, type Spot, type Written, wasDropped } from "./source.ts";
import type { Overrides, Tier } from "./spec.ts";

export const DEFAULT_TIER = "balanced";

const BUILT_IN: Record<string, Tier> = {
  fast: { model: "gpt-6-luna", provider: "openai" },
  balanced: { model: "gpt-6.2-sol", provider: "openai" },
  powerful: { model: "gpt-6.3-astra", provider: "openai" },
};

const asEntry = (written: string | TierEntry): TierEntry =>
  typeof written === "string" ? { model: written } : written;

/** `declared` holds the config's entries, then the spec's. `providers` names every provider that can be used. */
export function resolveTiers(
  declared: [string, Written<string | TierEntry>][],
  inherited: Record<string, Tier> | undefined,
  providers: Set<string>,
  { model, provider }: Overrides,
): Record<string, Tier> {
  const tiers = new Map(Object.entries(inherited ?? BUILT_IN));
  for (const [name, { value, at }] of declared) {
    const entry = asEntry(value);
    // A tier that names no model only adjusts the one beneath it, and so stays on that one's provider.
    const beneath = entry.model === undefined ? tiers.get(name) : undefined;
    if (entry.model === undefined && !beneath && !lostAKey(at))
      report(at, `the tier "${name}" needs "model"`, undefined, "key");
    const named = entry.provider;
    if (
      named !== undefined &&
      !providers.has(named) &&
      !wasDropped({ ...at, path: [...at.path.slice(0, -2), "providers", named] })
    ) {
      report(inside(at, "provider"), `unknown provider "${named}"`, suggest(named, providers));
    }
    tiers.set(name, { model: "", provider: "openai", ...beneath, ...entry });
  }
  for (const [name, { at }] of new Map(declared)) checkFallback(name, tiers, inside(at, "fallback"));

  const replaced = ({ price, ...tier }: Tier): Tier => ({
    ...tier,
    ...(price && (model ?? tier.model) === tier.model && { price }),
    model: model ?? tier.model,
    provider: provider ?? tier.provider,
  });
  return Object.fromEntries([...tiers].map(([name, tier]) => [name, replaced(tier)]));
}

const OPENAI_MODEL = /^(ft:)?(gpt-\d|o\d|chatgpt-|codex-)/;

/**
 * A provider that no tier uses, beside a model with no provider, most likely means that the two go together. Run as it
 * stands, the spec would send its prompts to OpenAI. A config's providers may be for other specs, so they don't count
 * against a model that is plainly OpenAI's.
 */
export function checkUnusedProviders(
  declared: [string, Written<string | TierEntry>][],
  tiers: Record<string, Tier>,
  spec: ConfigFile,
  config: ConfigFile = {},
): void {
  if (spec.providers?.openai) return;
  const used = new Set(Object.values(tiers).map(({ provider }) => provider));
  const unusedIn = ({ providers = {} }: ConfigFile) =>
    providers.openai ? undefined : Object.keys(providers).find((name) => !used.has(name));
  // An entry that names neither only adjusts the one beneath it, which still decides where the prompts go.
  const deciding = declared.filter(([, { value }]) => asEntry(value).model ?? asEntry(value).provider);
  for (const [name, { value, at }] of new Map(deciding)) {
    const { model, provider } = asEntry(value);
    if (model === undefined || provider !== undefined || lostAKey(at)) continue;
    const unused = unusedIn(spec) ?? (OPENAI_MODEL.test(model) ? undefined : unusedIn(config));
    if (unused === undefined) continue;
    report(
      at,
      `the tier "${name}" names no provider, so it would call OpenAI, and no tier uses the provider "${unused}"`,
      `name one: { model: ${model}, provider: ${unused} }, or provider: openai if you mean that`,
    );
  }
}

function checkFallback(name: string, tiers: Map<string, Tier>, at: Spot): void {
  const fallback = tiers.get(name)?.fallback;
  if (fallback === undefined) return;
  if (!tiers.has(fallback)) report(at, `unknown tier "${fallback}"`, suggest(fallback, tiers.keys()));
  const reached = new Set([fallback]);
  for (const each of reached) reached.add(tiers.get(each)?.fallback ?? each);
  if (reached.has(name))
    report(at, `these tiers fall back in a cycle: ${[name, ...reached].join(" → ")}`, "remove one fallback");
}

/** What `--tier` names: one tier, or a ladder such as `fast,powerful`. */
export const tiersInFlag = (flag: string): string[] => flag.split(",").map((name) => name.trim());
