// The key `expect`: how an evaluation scores a result.

import type { Json } from "@wavework/sdk";
import type { Expectation } from "../graph/task.ts";
import type { CheckEntries } from "../spec/schema.ts";
import { inside, report, type Spot } from "../spec/source.ts";
import { compileChecks, entriesAt } from "./compile-checks.ts";
import { compileTemplate } from "./compile-template.ts";
import { compileTier } from "./compile-tier.ts";
import type { Context, Reach } from "./context.ts";

export function compileExpect(entries: CheckEntries | undefined, context: Context): Expectation[] {
  const reach: Reach = { context, hasCase: true };
  // A plugin's check of that name comes first.
  const isJudge = (entry: object) => "judge" in entry && !context.registry.checks.has("judge");
  return entriesAt(entries, inside(context.at, "expect")).flatMap(([entry, at]) =>
    isJudge(entry) ? compileJudge(entry, at, reach) : compileChecks(entry, at, reach),
  );
}

function compileJudge({ judge, tier, ...others }: Record<string, Json>, at: Spot, reach: Reach): Expectation[] {
  for (const key of Object.keys(others))
    report(inside(at, key), `"${key}" does not go with judge`, "write each check as an entry of the list", "key");
  if (tier !== undefined && typeof tier !== "string") report(inside(at, "tier"), "a judge has one tier, given by name");
  if (typeof judge !== "string" || !judge.trim()) {
    report(inside(at, "judge"), "judge takes the criteria, as text", "write judge: The reply is polite and correct");
    return [];
  }
  return [
    {
      criteria: compileTemplate(judge, inside(at, "judge"), reach),
      tier: typeof tier === "string" ? compileTier(tier, at, reach.context)?.tier : undefined,
    },
  ];
}
