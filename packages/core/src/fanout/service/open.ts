// `--batch-api`: a batch whose model calls go through the providers' batch services.

import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { Json } from "@wavework/sdk";
import type { Control } from "../../control/control.ts";
import { refuse } from "../../diagnostics/diagnostic.ts";
import type { Program } from "../../graph/program.ts";
import type { Engine } from "../../host/engine.ts";
import type { Account } from "../../model/account.ts";
import type { Route } from "../../model/gateway.ts";
import { describeProvider } from "../../model/routes.ts";
import { filesOf } from "../format.ts";
import type { BatchLog } from "../log.ts";
import { DONE } from "../state.ts";
import { lapseAdvice, leftCallsAdvice } from "./advice.ts";
import { type Lane, openLane } from "./lane.ts";
import { openLedger, type Round } from "./ledger.ts";
import { type LeftRound, openRecovery } from "./recover.ts";
import { type Served, servedRoutes } from "./served-routes.ts";
import { noteCallsOut, type ServiceSession } from "./session.ts";
import { serviceSource } from "./source.ts";

/** Every open row is in memory. */
const MOST_ROWS_AT_ONCE = 5000;

/** One session's use of batch services. */
export interface Services {
  /** Its routes lead to the services. */
  engine: Engine;
  rowsAtOnce: number;
  /** What to say before anything is spent. `shared` are the inputs of all rows. */
  advice(shared: Record<string, Json>): Promise<string[]>;
  /** Waits for what earlier sessions sent. No row may start before that. */
  collect(account?: Account): Promise<void>;
  rowEnded(row: number): void;
  close(): Promise<void>;
}

export type OpenServices = (log: BatchLog, control: Control, notice: (text: string) => void) => Services;

/** Refuses a program that needs a tier with no batch service. With `live`, only what earlier sessions sent goes through one. */
export async function prepareServices(engine: Engine, root: string, live: boolean): Promise<OpenServices> {
  const interruption = new AbortController();
  const { signal } = interruption;
  const served = await servedRoutes(engine, signal);

  return (log, control, notice) => {
    const ledger = openLedger(log.folder, log.spending);
    const recovery = openRecovery(
      log,
      ledger.unfinished.map((round) => leftRound(served, round, log)),
    );
    const session: ServiceSession = { log, ledger, control, slots: engine.slots, signal, notice };
    const { manifest, done, marks } = log.state;
    const rowsAtOnce = Math.min(live ? engine.program.limits.concurrency : MOST_ROWS_AT_ONCE, manifest.rows - done);
    noteCallsOut(log, ledger.unfinished.flatMap(({ calls }) => calls).length - log.state.callsOut);
    control.underWay.add((reason) => interruption.abort(reason));

    const lanes = new Map<string, Lane>();
    const batched = new Map<Route, Route>();
    for (const [route, { state, service }] of served) {
      const name = JSON.stringify([route.provider, route.address, route.model]);
      const lane = lanes.get(name) ?? openLane(session, service, route, state.prefixes);
      lanes.set(name, lane);
      const source = serviceSource({ lane, state, rowsAtOnce, claim: recovery.claim, live: live ? route : undefined });
      batched.set(route, { ...route, source });
    }

    async function to(program: Program, tier: string): Promise<Route> {
      const route = await engine.routes.to(program, tier);
      return batched.get(route) ?? route;
    }

    return {
      engine: { ...engine, routes: { ...engine.routes, to } },
      rowsAtOnce,
      advice: async (shared) => [
        ...leftCallsAdvice(root, log.state),
        ...(live || !rowsAtOnce ? [] : await lapseAdvice(engine, root, log.state, shared)),
      ],
      async collect(account) {
        await recovery.collect(session, account);
        for (const { row } of ledger.unfinished.flatMap(({ calls }) => calls)) {
          if (marks[row] === DONE) recovery.writeOff(row);
        }
      },
      rowEnded: recovery.writeOff,
      async close() {
        // A row may have ended without a reply that is still to be paid for, and to be journalled.
        await Promise.all([...lanes.values()].map((lane) => lane.idle()));
        await yieldToEventLoop();
        await yieldToEventLoop();
      },
    };
  };
}

function leftRound(served: Served, round: Round, log: BatchLog): LeftRound {
  const { provider, address, model } = round;
  const matches = [...served].filter(
    ([route]) => route.provider === provider && route.address === address && route.model === model,
  );
  const [first] = matches;
  if (!first) {
    refuse(
      `calls for the model "${model}" are still with ${describeProvider(provider, address)}, and no tier uses it now`,
      `resume with that model; or delete ${filesOf(log.folder).rounds} to give up their replies`,
    );
  }
  const routeOf = (tier: string) => (matches.find(([route]) => route.tier === tier) ?? first)[0];
  return { round, service: first[1].service, routeOf };
}
