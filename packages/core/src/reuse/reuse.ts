// One run's use of the stored replies: which calls they answer, when a call is stored, and when one is dropped.

import type { Control } from "../control/control.ts";
import { allAttempts, attemptsWithin, isPartOf, labelOf, lastTurnOf, verdictOf } from "../journal/attempts.ts";
import type { StoredEvent } from "../journal/events.ts";
import type { Attempt, RunState, Turn } from "../journal/state.ts";
import { checkMaySend } from "../model/send.ts";
import type { Unit } from "../task/flow.ts";
import { attemptsOf } from "../task/record.ts";
import type { Reuse } from "../task/run.ts";
import { requestHash } from "./keys.ts";
import { mayReject, rejectedAttempts } from "./rejections.ts";
import { openReplies, type RepliesOptions, reusedCall, type StoredReplies } from "./replies.ts";
import { openVerdicts } from "./verdicts.ts";

export interface RunReuse extends Reuse {
  /** To be told of each event, once it is in the state. */
  onEvent(event: StoredEvent): void;
}

export interface SessionReuse {
  /** `state` is the run's exact state, before this session's first event. */
  forRun(state: RunState, control: Control, trial?: { repeat: number }): RunReuse;
  close(): void;
}

export function openReuse(options: RepliesOptions): SessionReuse {
  const replies = openReplies(options);
  return { forRun: (...run) => reuseFor(replies, ...run), close: replies.close };
}

const supervisingTurns = ({ asks }: RunState): Turn[] => [...asks.values()].flat();

function reuseFor(replies: StoredReplies, state: RunState, control: Control, trial?: { repeat: number }): RunReuse {
  const verdicts = openVerdicts(replies, state, trial?.repeat);
  /** A dropped turn's key may be a later call's by now, so the turn is neither stored nor dropped again. */
  const dropped = new WeakSet(rejectedAttempts(state).flatMap(({ turns }) => turns));
  /** Another run may have dropped these since, so they are not stored again. */
  const kept = new WeakSet(turnsKeptEarlier(state));

  function keepTurns(turns: Turn[], accepted: boolean): void {
    for (const turn of turns) {
      if (!turn.reuse || dropped.has(turn) || kept.has(turn)) continue;
      kept.add(turn);
      const { key, wasAccepted, paidUsd } = turn.reuse;
      if (wasAccepted !== accepted) replies.write(key, { reply: turn.reply, accepted, paidUsd });
    }
  }

  function dropTurns(turns: Turn[]): void {
    for (const turn of turns) {
      if (turn.reuse && !dropped.has(turn)) replies.drop(turn.reuse.key);
      dropped.add(turn);
    }
  }

  function drop(attempts: Attempt[]): void {
    for (const attempt of attempts) {
      dropTurns(attempt.turns);
      verdicts.drop(attempt);
    }
  }

  /** A nested spec's work is at fault only if none of its own tasks failed. */
  function rejectedWithin({ ref }: Unit): Attempt[] {
    const label = labelOf(ref);
    const inner = [...state.tasks.values()].filter(({ id }) => id !== label && isPartOf(label, id));
    return inner.some(({ status }) => status === "failed") ? [] : attemptsWithin(state, label);
  }

  const reuse: RunReuse = {
    answer(gateway, route, call) {
      const isJudging = call.caller.role === "verdicts" && call.format?.name === "verdicts";
      const hash = isJudging ? undefined : requestHash(gateway, route, call);
      if (!hash) return {};
      checkMaySend(gateway, call);
      const { key, stored } = replies.take(hash);
      if (!stored) return { key };
      const { reply, accepted: wasAccepted, paidUsd } = stored;
      gateway.journal.emit({ ...reusedCall(route, call, reply), reuse: { key, wasAccepted, paidUsd } });
      return { answered: { reply: stored.reply, provider: route.provider, model: route.model } };
    },

    applyVerdicts: verdicts.apply,

    keep(unit) {
      for (const attempts of attemptsOf(unit)) {
        for (const attempt of attempts) {
          keepTurns(attempt.turns, attempt === attempts.at(-1));
          verdicts.keep(attempt);
        }
      }
    },

    startsAfresh(attempts, hasRetryLeft) {
      const last = attempts.at(-1);
      if (!last || last.resumable) return false;
      const wasAccepted = lastTurnOf(last)?.reuse?.wasAccepted;
      const spentRetries = !hasRetryLeft && attempts.some((attempt) => lastTurnOf(attempt)?.reused);
      if (!wasAccepted && !spentRetries) return false;
      drop(attempts);
      return true;
    },

    dropFailed(unit) {
      const last = unit.latest?.attempt;
      if (!last || last.resumable || verdictOf(last)?.broken) return;
      drop(attemptsOf(unit).flat());
      if (last.nestedVersion) drop(rejectedWithin(unit));
    },

    onEvent(event) {
      if (mayReject(event, state)) drop(rejectedAttempts(state));
      if (event.type !== "run_ended") return;
      // What supervises a run is verified by how the run ends.
      if (event.status === "done") keepTurns(supervisingTurns(state), true);
      else if (event.status === "failed" && !state.outage && !control.halted) dropTurns(supervisingTurns(state));
    },
  };
  if (!trial) return reuse;

  // An earlier session's scoring gave no score, or the case would not run again. Its replies may be why, so none is stored.
  for (const [ask, turns] of state.asks) if (ask.startsWith("expect:")) for (const turn of turns) dropped.add(turn);

  // An evaluation stores what failed too. If only failures were asked again, each evaluation would pass more than the last.
  function keepAll(event: StoredEvent): void {
    if (event.type !== "run_ended" || (event.status !== "done" && event.status !== "failed")) return;
    for (const [, attempt] of allAttempts(state)) {
      keepTurns(attempt.turns, false);
      verdicts.keep(attempt);
    }
    keepTurns(supervisingTurns(state), event.status === "done");
  }
  return { ...reuse, startsAfresh: () => false, dropFailed() {}, onEvent: keepAll };
}

function turnsKeptEarlier(state: RunState): Turn[] {
  const ofTasks = [...allAttempts(state)].flatMap(([{ task }, attempt]) =>
    state.tasks.get(task)?.status === "done" ? attempt.turns : [],
  );
  return state.status === "done" ? [...ofTasks, ...supervisingTurns(state)] : ofTasks;
}
