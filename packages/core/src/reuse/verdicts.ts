// The judge reads many reports in one call. Each verdict is stored apart, so that a changed report costs only its own.

import type { Verdict } from "@wavework/sdk";
import type { Attempt, RunState } from "../journal/state.ts";
import { addPrices } from "../journal/usage.ts";
import { overseerTier } from "../task/consult.ts";
import type { Flow, Unit } from "../task/flow.ts";
import { sections } from "../text/quote.ts";
import { JUDGE_INSTRUCTIONS } from "../verify/judge-prompt.ts";
import { toSubmission } from "../verify/submission.ts";
import { requestHash } from "./keys.ts";
import { reusedCall, type StoredReplies } from "./replies.ts";

export interface StoredVerdicts {
  /** Journals the stored verdicts on these reports, and returns the reports that have none. */
  apply(flow: Flow, reports: Unit[]): Promise<Unit[]>;
  /** Stores the verdict that the judge gave an attempt in this session, if it gave one. */
  keep(attempt: Attempt): void;
  drop(attempt: Attempt): void;
}

/** Each `repeat` of an evaluation's case has verdicts of its own. */
export function openVerdicts(replies: StoredReplies, state: RunState, repeat = 0): StoredVerdicts {
  const keys = new WeakMap<Attempt, string>();
  /** The reports that went to the judge, whose calls each cover many, so the cost is split evenly among them. */
  const sent = new Set<Attempt>();
  function shareOfPrice(): number | undefined {
    const cost = state.usageByRole.get("verdicts")?.cost_usd;
    return typeof cost === "number" ? cost / sent.size : undefined;
  }

  async function apply(flow: Flow, reports: Unit[]): Promise<Unit[]> {
    const { run, program } = flow;
    const route = await run.host.routes.to(program, overseerTier(program));
    const unjudged: Unit[] = [];
    const found = reports.flatMap((unit) => {
      const { id, criteria, prompts, work } = toSubmission(unit);
      const messages = [{ role: "user", text: sections(...prompts, work) } as const];
      const hash = requestHash(run, route, { instructions: JUDGE_INSTRUCTIONS, messages, tools: [] });
      const key = hash && repeat ? `${hash}-${repeat}` : hash;
      const stored = key && replies.read(key);
      if (key && unit.latest) keys.set(unit.latest.attempt, key);
      if (stored)
        return { unit, id, criteria, verdict: JSON.parse(stored.reply.text) as Verdict, paidUsd: stored.paidUsd };
      unjudged.push(unit);
      if (unit.latest) sent.add(unit.latest.attempt);
      return [];
    });
    if (!found.length) return unjudged;

    const text = JSON.stringify({ verdicts: found.map(({ id, verdict }) => ({ task: id, ...verdict })) });
    const paidUsd = found.map((each) => each.paidUsd).reduce(addPrices);
    const call = reusedCall(route, { caller: { role: "verdicts" }, ask: "verdicts:reused" }, { text });
    run.journal.emit({ ...call, paidUsd });
    const verdicts = found.map(({ unit, criteria, verdict }) => ({
      ...(unit.latest?.place ?? unit.ref),
      ...verdict,
      criteria,
    }));
    run.journal.emit({ type: "judged", verdicts });
    return unjudged;
  }

  return {
    apply,
    keep(attempt) {
      const key = keys.get(attempt);
      if (!key || !sent.has(attempt) || !attempt.judged || attempt.judged.broken) return;
      const { pass, reason } = attempt.judged;
      replies.write(key, {
        reply: { text: JSON.stringify({ pass, reason }) },
        accepted: pass,
        paidUsd: shareOfPrice(),
      });
    },
    drop(attempt) {
      const key = keys.get(attempt);
      if (key) replies.drop(key);
      keys.delete(attempt);
    },
  };
}
