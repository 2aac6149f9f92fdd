import type { Program } from "../graph/program.ts";
import type { Specialist } from "../graph/task.ts";
import { needsOf, programsIn } from "./needs.ts";

/** Whether a specialist is a writer, as far as can be told without starting an MCP server. */
export const surelyWrites = ({ registry: { subagents, tools } }: Program, specialist: Specialist): boolean =>
  Boolean(subagents.get(specialist.type)?.writes) ||
  specialist.tools.some((name) => tools.has(name) && !tools.get(name)?.readOnly);

/** Whether a run of this spec is reviewed, provided that its writers change something. */
export const willBeReviewed = (program: Program): boolean =>
  programsIn(program).some(
    (each) => each.review === "always" || [...needsOf(each).specialists].some((one) => surelyWrites(each, one)),
  );
