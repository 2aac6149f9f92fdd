import { resolve } from "node:path";
import type { Json, TokenUsage } from "@wavework/sdk";
import type { Program } from "../../graph/program.ts";
import type { Task } from "../../graph/task.ts";
import { runsSpec, surelyWrites } from "../../graph/traits.ts";
import { addUsage, noUsage, type Usage } from "../../journal/usage.ts";
import { costOf } from "../../model/prices.ts";
import { mayServeAsReview, reviewerTiers } from "../../review/pick-reviewer.ts";
import { resolveInputs } from "../../spec/inputs.ts";
import type { Env } from "../../spec/secrets.ts";
import { finalTasks } from "../../task/flow.ts";
import { keylessRates } from "../known-prices.ts";
import { openAttachmentsAhead } from "./attachments.ts";
import { type CacheAdvice, cacheAdvice } from "./cache-advice.ts";
import { openFilesAhead } from "./files-ahead.ts";
import { addCalls, type Forecast, leaveOpen, type OpenQuestion } from "./forecast.ts";
import { lapseAhead } from "./lapse.ts";
import { REPORT_TOKENS, UNKNOWN } from "./unknown.ts";
import { walkSpec } from "./walk.ts";

/** What a run of the written tasks takes, if nothing is retried, sent back or reused. */
export interface Estimate {
  calls: number;
  /** Nothing is `open`. */
  exact: boolean;
  open: OpenQuestion[];
  /** The calls include one for the review that the run adds. */
  reviewed: boolean;
  /** With no saving from prompt caches. Null when a price is unknown. */
  cost_usd: number | null;
  /** The inputs that have no default and were not given. */
  missingInputs: string[];
  /** A line for each `for_each` that finds no file. */
  unmatched: string[];
  /** The tasks that are given a command's output, whose size is unknown. The cost is then a lower bound. */
  unsized: string[];
  /** The tasks with an attachment that cannot be read yet, and why. The cost is then a lower bound too. */
  uncounted: { task: string; reason: string }[];
  caching: CacheAdvice[];
  /** The cost is at the batch services' prices. */
  batchApi?: boolean;
  /** With `batchApi`: a warning, if a lapsed cache would cost more than live calls. */
  lapse?: string;
}

interface Setting {
  env: Env;
  workspace?: string;
  inputs?: Record<string, Json>;
  /** The inputs that differ by row, whatever their defaults. */
  varying?: string[];
  batchApi?: boolean;
}

/** Refuses an input that is unknown or of the wrong type. One that is missing only leaves things open. */
export async function estimate(program: Program, waves: string[][], setting: Setting): Promise<Estimate> {
  const { env, workspace = ".", inputs: given = {}, varying = [], batchApi } = setting;
  const declared = Object.entries(program.inputs);
  const missingInputs = declared
    .filter(([name, input]) => input.default === undefined && !Object.hasOwn(given, name))
    .map(([name]) => name);
  const inputs = {
    ...resolveInputs(Object.fromEntries(declared.filter(([name]) => !missingInputs.includes(name))), given),
    ...Object.fromEntries([...missingInputs, ...varying].map((name) => [name, UNKNOWN])),
  };
  const files = openFilesAhead({ root: resolve(workspace), sources: program.sources, env });
  const forecast: Forecast = {
    calls: new Map(),
    open: new Map(),
    unmatched: new Set(),
    unsized: new Set(),
    repeated: new Map(),
    files,
    attachments: openAttachmentsAhead(files, env),
    hasWriter: false,
    reviewsAlways: false,
    nestedTasks: 0,
  };
  await walkSpec(forecast, program, inputs);
  const reviewed = countReview(forecast, program, waves);

  const { calls, cost_usd } = await totalOf(forecast, env, batchApi);
  const open = [...forecast.open.values()];
  const caching = await cacheAdvice(forecast.repeated, env);
  const unmatched = [...forecast.unmatched];
  const unsized = [...forecast.unsized];
  const batched = batchApi && { batchApi, lapse: await lapseAhead(forecast.repeated, env) };
  return {
    calls,
    exact: !open.length,
    open,
    reviewed,
    cost_usd,
    missingInputs,
    unmatched,
    unsized,
    uncounted: [...forecast.attachments.uncounted].map(([task, reason]) => ({ task, reason })),
    caching,
    ...batched,
  };
}

async function totalOf({ calls }: Forecast, env: Env, batchApi?: boolean): Promise<Usage> {
  const total = noUsage();
  for (const [program, byTier] of calls) {
    for (const [tier, { count, inputTokens }] of byTier) {
      if (!count) continue;
      const { rates } = await keylessRates(program, tier, env);
      const discount: TokenUsage["discount"] = batchApi ? "batch" : program.tiers[tier]?.service_tier;
      const average = { input_tokens: inputTokens / count, output_tokens: REPORT_TOKENS, discount };
      addUsage(total, { ...noUsage(), calls: count, cost_usd: rates ? costOf(rates, average) * count : null });
    }
  }
  return total;
}

/** Returns whether the run adds a review. */
function countReview(forecast: Forecast, program: Program, waves: string[][]): boolean {
  if (!forecast.hasWriter && !forecast.reviewsAlways) return false;
  if (endsInReview(forecast, program, waves)) return false;
  for (const tier of reviewerTiers(program)) addCalls(forecast, program, tier, 2 * REPORT_TOKENS);
  leaveOpen(forecast, "more", "the review is counted as one call, and takes more if it reads files or asks for a fix");
  return true;
}

/** Whether a written reviewer serves as the run's review: it follows every writer, and has the last word on the result. */
function endsInReview({ reviewsAlways }: Forecast, program: Program, waves: string[][]): boolean {
  const lastWith = (fits: (task: Task) => boolean) =>
    waves.findLastIndex((ids) => ids.flatMap((id) => program.graph.tasks.get(id) ?? []).some(fits));
  const mayWrite = ({ steps }: Task) =>
    steps.some(
      ({ specialist }) => runsSpec(program.registry, specialist) || surelyWrites(program.registry, specialist),
    );
  const final = finalTasks(program).join();
  const serves = (task: Task) => mayServeAsReview(program, task) && (!reviewsAlways || task.id === final);
  return lastWith(serves) > lastWith(mayWrite);
}
