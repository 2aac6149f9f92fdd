// A process that finishes a landing if Wavework's own is killed in the middle of it.
import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";

const UNLESS_DISMISSED = 'read -r word; [ "$word" = done ] || exec "$@"';

/** Returns a function that dismisses the guard. */
export function postGuard(root: string): () => void {
  const program = fileURLToPath(new URL("finish-landing.js", import.meta.url));
  const args = ["-c", UNLESS_DISMISSED, "wavework-landing", process.execPath, program, root];
  const child = spawn("/bin/sh", args, { cwd: "/", env: {}, detached: true, stdio: ["pipe", "ignore", "ignore"] });
  child.on("error", () => {}).unref();
  return () => void child.stdin.on("error", () => {}).end("done\n");
}
