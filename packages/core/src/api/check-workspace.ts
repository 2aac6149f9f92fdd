// What a run would refuse in the workspace, for a plan that starts none.
import type { Program } from "../graph/program.ts";
import { inputsScope, references, render } from "../graph/render.ts";
import { unreadableRules } from "../host/check-paths.ts";
import { realWorkspace } from "../host/engine.ts";
import { refuseAny } from "../host/preflight.ts";
import { checkPlannedBranch } from "../run/check-branch.ts";
import { resolveInputs } from "../spec/inputs.ts";
import type { Env } from "../spec/secrets.ts";
import type { RunOptions } from "./options.ts";

/** A branch whose name takes one of the `missingInputs` is not checked. */
export async function checkWorkspace(
  program: Program,
  { env, workspace, inputs = {} }: RunOptions & { env: Env },
  missingInputs: string[],
): Promise<void> {
  const root = realWorkspace(workspace);
  refuseAny(await unreadableRules(program, { root, sources: [], env }));
  const { branch } = program;
  if (!branch || references(branch).some((each) => each.root === "inputs" && missingInputs.includes(each.name))) return;
  const declared = Object.entries(program.inputs).filter(([name]) => !missingInputs.includes(name));
  const scope = inputsScope(resolveInputs(Object.fromEntries(declared), inputs));
  await checkPlannedBranch(root, render(branch, scope), env);
}
