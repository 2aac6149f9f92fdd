import { resumeRun } from "../../api/session.ts";
import type { RunFlags } from "../flags.ts";
import { conclude, follow } from "../follow.ts";

export default async function resume(
  run: string | undefined,
  { approve, reject, ...flags }: RunFlags & { approve?: string[]; reject?: string[] },
): Promise<number> {
  return conclude(
    await follow(flags, (hooks) => resumeRun(run, { ...flags, ...hooks, answers: { approve, reject } })),
    flags,
  );
}
