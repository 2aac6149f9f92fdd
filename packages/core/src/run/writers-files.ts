// What a session of a run with a writer does about files, before its first task and after its last.

import type { Json } from "@wavework/sdk";
import { type Checkouts, openCheckouts, type RunParts } from "../checkout/checkouts.ts";
import { checkRoom, type Demand } from "../checkout/preflight.ts";
import type { WorkshopOptions } from "../checkout/workshop.ts";
import { openWorkshop, type Workshop } from "../checkout/workshop.ts";
import { Failure } from "../control/control.ts";
import { isSystemError, messageOf, refuse } from "../diagnostics/diagnostic.ts";
import type { WorkspaceOptions } from "../files/workspace-options.ts";
import { inputsScope, render, renderValue } from "../graph/render.ts";
import type { Engine } from "../host/engine.ts";
import { needsOf, programsIn, runsCommands } from "../host/needs.ts";
import type { Trees } from "../journal/trees.ts";
import { finishLanding } from "../landing/plan.ts";
import { resolveSecrets } from "../spec/secrets.ts";
import { checkBranch } from "./check-branch.ts";
import { keepDiff, type SessionEnd } from "./keep-diff.ts";
import { resumeFiles } from "./resume-files.ts";

export interface WritersFiles {
  checkouts: Checkouts;
  resume(): Promise<void>;
  storeDiffSoon(): void;
  finish(): Promise<SessionEnd>;
}

/** Refuses whatever would keep checkouts from working. `trees` are those of the run's earlier sessions. */
export async function readyWorkshop(engine: Engine, options: WorkshopOptions, trees?: Trees): Promise<Workshop> {
  let workshop: Workshop | undefined;
  try {
    await finishLanding(options.root);
    workshop = await openWorkshop(options);
    await checkBranch(workshop.store, options.branch, trees);
    await checkRoom(workshop, await demandOf(engine));
    return workshop;
  } catch (error) {
    workshop?.scratch.close({ keepInstalled: true });
    const isExpected = error instanceof Failure || isSystemError(error);
    if (!isExpected) throw error;
    return refuse(`the run's checkouts cannot be made: ${messageOf(error)}`);
  }
}

/** Comes before the run has a journal. */
export async function prepareFiles(
  engine: Engine,
  workspace: WorkspaceOptions & { folder: string },
  inputs: Record<string, Json>,
  trees?: Trees,
) {
  const { program, sandbox, redactor } = engine;
  const ready = await readyWorkshop(engine, { ...workspace, sandbox, ...settingsFor(engine, inputs) }, trees);

  return {
    open({ wasFailed, ...parts }: Omit<RunParts, "concurrency"> & { wasFailed: boolean }): WritersFiles {
      const checkouts = openCheckouts(ready, { ...parts, concurrency: program.limits.concurrency });
      return {
        checkouts,
        resume: () => resumeFiles(ready, checkouts, parts.journal, wasFailed),
        ...keepDiff(checkouts, parts.journal, workspace.folder, redactor.redact),
      };
    },
    close: (isDone: boolean) => ready.scratch.close({ keepInstalled: !isDone }),
  };
}

/** The spec's keys about checkouts, with their placeholders filled in. */
export function settingsFor(
  { program, env }: Engine,
  inputs: Record<string, Json>,
): Pick<WorkshopOptions, "setup" | "commandEnv" | "branch"> {
  const scope = inputsScope(inputs);
  try {
    return {
      setup: program.setup && (renderValue(program.setup, scope) as string | string[]),
      commandEnv: resolveSecrets(renderValue({ map: program.sandboxEnv }, scope), env) as Record<string, string>,
      branch: program.branch && render(program.branch, scope),
    };
  } catch (error) {
    return refuse(messageOf(error));
  }
}

async function demandOf({ program, equip, isWriter, noCommands, isTrial }: Engine): Promise<Demand> {
  const all = programsIn(program).map(needsOf);
  const writers = all.flatMap((needs) =>
    [...needs.specialists].filter((each) => isWriter(needs.program, each)).map((each) => ({ ...needs, each })),
  );
  const equipment = await Promise.all(
    writers
      .filter(({ written, each, program }) => written.has(each) || !Object.keys(program.mcp).length)
      .map(({ program, each }) => equip(program, each)),
  );
  const tasks = [...program.graph.tasks.values()];
  const isOpenEnded = isTrial || all.length > 1 || program.supervisor || tasks.some(({ items }) => items);
  return {
    runsCommands: !noCommands && (program.setup !== undefined || all.some(runsCommands)),
    needsWhole: equipment.some(({ needsWholeCheckout }) => needsWholeCheckout),
    atOnce: Math.min(program.limits.concurrency, isOpenEnded ? Number.POSITIVE_INFINITY : Math.max(1, tasks.length)),
  };
}
