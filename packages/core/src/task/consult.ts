import type { Json, Role } from "@wavework/sdk";
import { converse } from "../agent/converse.ts";
import type { Shape } from "../agent/final-reply.ts";
import { withDeadline } from "../control/deadline.ts";
import { rungsOf } from "../graph/ladder.ts";
import type { Program } from "../graph/program.ts";
import { writtenTasks } from "../graph/program.ts";
import { references } from "../graph/render.ts";
import type { Template } from "../graph/task.ts";
import type { Route } from "../model/gateway.ts";
import type { SharedText } from "../model/shared-text.ts";
import { DEFAULT_TIER } from "../spec/tiers.ts";
import { sections } from "../text/quote.ts";
import { backgroundParts } from "./brief.ts";
import type { Flow } from "./flow.ts";
import { differsByRun, isRepeated } from "./repeats.ts";

export interface Consultation {
  role: Role;
  /** A hash of what the call is about, so that a resumed run finds its reply. */
  about: string;
  instructions: string;
  prompt: string;
  /** The start of the prompt that is the same for every row of a batch. */
  steady?: string;
  shape?: Shape;
  /** By default, that of the tier which oversees the spec. */
  route?: Route;
}

/** A call that supervises: it has no tools, and one second chance. Throws a `Failure` or `Halted`. */
export async function consult(flow: Flow, { role, about, ...question }: Consultation): Promise<Json> {
  const { run, program, prefix } = flow;
  const route = question.route ?? (await run.host.routes.to(program, overseerTier(program)));
  await run.slots.take(Infinity);
  const ask = `${role}:${prefix}${about}`;
  try {
    return await withDeadline(run.control, program.limits.timeoutMs, (deadline) =>
      converse(run, {
        ...question,
        sharedText: () => sharedByRole(flow, role, question),
        caller: { role },
        ask,
        recorded: run.journal.state.asks.get(ask) ?? [],
        route,
        deadline,
        startedAt: role === "verdicts" || role === "expect" ? undefined : run.journal.state.sessions.at(-1)?.startedAt,
        turns: { left: 2, limit: 2 },
        secondChance: true,
      }),
    );
  } finally {
    run.slots.release();
  }
}

/** Each barrier reads what the one before has written, and writes for the next. Rows share what doesn't come from the row. */
function sharedByRole(
  flow: Flow,
  role: Role,
  { instructions, prompt, steady }: Omit<Consultation, "role" | "about">,
): SharedText {
  if (steady) return { instructions: [], prompt: [steady.length] };
  const parts = backgroundParts(flow);
  const ends = parts
    .map((_, index) => sections(...parts.slice(0, index + 1)))
    .flatMap((start) => (prompt.startsWith(start) ? start.length : []));
  const isLastWave = parts.length >= flow.waves.length;
  const byWaves = role === "barrier" ? ends.slice(0, isLastWave ? -1 : undefined) : [];
  const isSteady = (template: Template = []) => !references(template).some((each) => differsByRun(flow, each));
  const { supervisor } = flow.program;
  if (!isRepeated(flow) || !isSteady(supervisor?.instructions)) return { instructions: [], prompt: byWaves };
  return {
    instructions: [instructions.length],
    prompt: [...byWaves, ...(isSteady(supervisor?.goal) ? ends.slice(0, 1) : [])],
  };
}

const tiers = new WeakMap<Program, string>();

/**
 * The tier that supervises, judges and reviews. It is the default one, unless that would send the work
 * to OpenAI although none of the spec's tasks goes there.
 */
export function overseerTier(program: Program): string {
  const known = program.supervisor?.tier ?? tiers.get(program);
  if (known) return known;
  const used = writtenTasks(program).flatMap(({ steps }) =>
    steps
      .filter(({ specialist }) => program.registry.subagents.get(specialist.type)?.model !== false)
      .flatMap((step) => rungsOf(step).toReversed()),
  );
  const isOpenAi = (tier: string) => program.tiers[tier]?.provider === "openai";
  const tier = isOpenAi(DEFAULT_TIER) && !used.some(isOpenAi) ? (used[0] ?? DEFAULT_TIER) : DEFAULT_TIER;
  tiers.set(program, tier);
  return tier;
}
