import type { Socket } from "node:net";

// Each line names the groups that are running. The input ends when the runner does, however it does.
const SCRIPT = `
while read -r line; do groups=$line; done
[ -n "$groups" ] || exit 0
for group in $groups; do kill -s TERM -- "-$group"; done
/bin/sleep 1
for group in $groups; do kill -s KILL -- "-$group"; done`;

/** A small process that ends the groups that it is given if the runner dies first, even by SIGKILL. */
export async function startWatchdog() {
  const { spawn } = await import("node:child_process");
  const child = spawn("/bin/sh", ["-c", SCRIPT, "wavework-watchdog"], {
    cwd: "/",
    env: {},
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  child.on("error", () => {}).unref();
  (child.stdin as Socket).on("error", () => {}).unref();
  const groups = new Set<number>();
  const tell = () => void child.stdin.write(`${[...groups].join(" ")}\n`);
  return {
    add(group: number): void {
      groups.add(group);
      tell();
    },
    delete(group: number): void {
      groups.delete(group);
      tell();
    },
    close: (): void => void child.stdin.end(),
  };
}
