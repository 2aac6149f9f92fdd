// The key `expect`: how an evaluation scores a result.

import type { Json } from "@wavework/sdk";
import { nearest } from "../diagnostics/nearest.ts";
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
  return entriesAt(entries, inside(context.at, "expect")).flatMap(([entry, at]) => {
    if (isJudge(entry)) return compileJudge(entry, at, reach);
    const unknown = Object.keys(entry).filter((key) => !context.registry.checks.has(key));
    for (const key of unknown) {
      const fix = adviseOn(key);
      if (!fix) continue;
      report(inside(at, key), `unknown key "${key}" under expect`, fix, "key");
      return [];
    }
    return compileChecks(entry, at, reach);
  });
}

/** For keys that people bring from other tools, and from a task. */
function adviseOn(key: string): string | undefined {
  if (key === "type") return 'the kind of check is the key: - equals: "{case.COLUMN}", or - judge: CRITERIA';
  if (["field", "path", "transform"].includes(key))
    return 'to score one field, make it the result, at the top level: output: "{tasks.ID.output.FIELD}"';
  return nearest(key, ["judge", "done_when", "llm-rubric", "rubric", "criteria"]) && "write judge: CRITERIA";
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
