// A process that finishes a landing if Wavework's own is killed in the middle of it.
import { spawn } from "node:child_process";

// The guard imports this module by its address.
export { finishLanding } from "./plan.ts";

const UNLESS_DISMISSED = 'read -r word; [ "$word" = done ] || exec "$@"';
const FINISH = "import(process.argv[1]).then((module) => module.finishLanding(process.argv[2]))";

/** Returns a function that dismisses the guard. */
export function postGuard(root: string): () => void {
  const args = ["-c", UNLESS_DISMISSED, "wavework-landing", process.execPath, "-e", FINISH, import.meta.url, root];
  const child = spawn("/bin/sh", args, { cwd: "/", env: {}, detached: true, stdio: ["pipe", "ignore", "ignore"] });
  child.on("error", () => {}).unref();
  return () => void child.stdin.on("error", () => {}).end("done\n");
}
