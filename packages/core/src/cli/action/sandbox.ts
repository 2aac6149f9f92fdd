import { spawnSync } from "node:child_process";
import { join } from "node:path";
import type { Program } from "../../graph/program.ts";
import { needsOf, programsIn } from "../../host/needs.ts";
import { say } from "../output.ts";

/** An MCP tool counts as one that writes: only its server, which has not started, could say otherwise. */
export const mayHaveWriter = (program: Program): boolean => programsIn(program).some(mayWrite);

function mayWrite(program: Program): boolean {
  const { subagents, tools } = program.registry;
  return [...needsOf(program).specialists].some(({ type, tools: listed }) => {
    const { writes, readOnly } = subagents.get(type) ?? {};
    return writes || (!readOnly && listed.some((name) => !tools.get(name)?.readOnly));
  });
}

/** Sets up the runner's sandbox. If that fails, the engine says what is missing. */
export function prepareSandbox({ GITHUB_ACTION_PATH = "." }: NodeJS.ProcessEnv): void {
  if (process.platform !== "linux") return;
  const script = join(GITHUB_ACTION_PATH, "action/prepare-sandbox.sh");
  const { stdout, stderr, error } = spawnSync("bash", [script], { encoding: "utf8" });
  const output = error?.message ?? stdout + stderr;
  if (output) say(output);
}
