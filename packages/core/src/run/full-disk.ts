// A full disk is not a task's fault, and no retry can fix it. The run stops, and can be resumed.
import { statfsSync } from "node:fs";
import type { ExecResult } from "@wavework/sdk";
import type { Control } from "../control/control.ts";
import { messageOf } from "../diagnostics/diagnostic.ts";
import type { RunWorkspace } from "../files/run-workspace.ts";
import { isDiskFull } from "../journal/disk-full.ts";

/** With less room than this, no command can be expected to work. */
const NO_ROOM_BYTES = 64 * 1024;
/** A command that ran out of room may have removed what it had written. */
const LITTLE_ROOM_BYTES = 64 * 1024 * 1024;
const SAYS_FULL = /No space left on device|ENOSPC|Disk quota exceeded|EDQUOT/;

function ranOutOfRoom({ code, stdout, stderr }: ExecResult, root: string): boolean {
  const saysFull = SAYS_FULL.test(stderr) || (code !== 0 && SAYS_FULL.test(stdout));
  if (code === 0 && !saysFull) return false;
  const { blocks, bavail, bsize } = statfsSync(root);
  // Some file systems report no size at all.
  return blocks > 0 && bavail * bsize < (saysFull ? LITTLE_ROOM_BYTES : NO_ROOM_BYTES);
}

/** Wraps a workspace so that a write or a command that fails on a full disk halts the run. */
export function stoppingWhenFull(workspace: RunWorkspace, control: Control): RunWorkspace {
  const stop = (cause: string) => control.halt("stopped", `${cause}. Free some space, then resume`);
  function stopIfFull(error: unknown): never {
    throw isDiskFull(error) ? stop(messageOf(error)) : error;
  }

  return {
    ...workspace,
    visit(visitor) {
      const files = workspace.visit(visitor);
      return {
        ...files,
        write: (path, content) => files.write(path, content).catch(stopIfFull),
        update: (path, change) => files.update(path, change).catch(stopIfFull),
      };
    },
    save: (path, content) => workspace.save(path, content).catch(stopIfFull),
    async exec(command, options, signal) {
      const result = await workspace.exec(command, options, signal).catch(stopIfFull);
      if (ranOutOfRoom(result, workspace.root)) throw stop("a command failed, and the workspace's disk is full");
      return result;
    },
  };
}
