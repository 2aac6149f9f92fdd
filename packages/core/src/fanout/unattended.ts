// A batch runs with nobody watching and no review, so it takes neither approvals nor writers.

import type { Capability } from "@wavework/sdk";
import { type Diagnostic, refuse } from "../diagnostics/diagnostic.ts";
import type { Program } from "../graph/program.ts";
import { specialistUses, surelyWrites } from "../graph/traits.ts";
import { type Engine, type EngineOptions, openEngine } from "../host/engine.ts";
import { needsOf, programsIn } from "../host/needs.ts";
import { refuseAny } from "../host/preflight.ts";

const READERS = "use a type and tools that only read, and keep its output with save or `wavework results`";

/** Refuses what can be told without starting an MCP server. An evaluation's writers change nothing, so it takes them. */
export function refuseAttended(program: Program, { takesWriters = false } = {}): void {
  refuseAny(
    programsIn(program).flatMap((each) =>
      [...needsOf(each).specialists].flatMap((specialist): Diagnostic[] => {
        const uses = (capability: Capability) => specialistUses(each.registry, specialist, capability);
        const awaited = (uses("person") && "an approval") || (uses("questions") && "an answer");
        if (awaited) {
          const message = `a batch cannot wait for ${awaited}, and the spec "${each.name}" asks for one`;
          return [{ message, fix: "remove the task or tool that asks, or use `wavework run`" }];
        }
        if (takesWriters || !surelyWrites(each.registry, specialist)) return [];
        const fix = each.supervisor ? `${READERS}; or leave it out of supervisor.specialists` : READERS;
        return [
          {
            message: `a batch cannot have a writer, and "${specialist.name}" in the spec "${each.name}" can change files`,
            fix,
          },
        ];
      }),
    ),
  );
}

export async function openBatchEngine(program: Program, options: EngineOptions): Promise<Engine> {
  refuseAttended(program);
  const engine = await openEngine(program, { ...options, sandbox: false });
  if (!engine.hasWriter) return { ...engine, isUnattended: true };
  await engine.close();
  return refuse("a batch cannot have a writer, and an MCP tool of this spec is not marked read-only", READERS);
}
