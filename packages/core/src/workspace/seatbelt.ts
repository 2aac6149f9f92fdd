import { ancestorsOf } from "./real-path.ts";
import type { View } from "./sandbox-view.ts";

/** The options of macOS's sandbox-exec for a view. Paths go in as parameters, never as profile text. */
export function seatbeltOptions(view: View, temp: string): string[] {
  const parameters: string[] = [];
  const rule = (action: string, paths: string[], filter = "subpath") =>
    paths.map((path) => `(${action} (${filter} (param "P${parameters.push(path) - 1}")))`);
  const writable = [...view.writable, temp];
  // The last rule that matches decides.
  const profile = [
    "(version 1) (deny default)",
    "(allow process-exec process-fork sysctl-read file-read* ipc-posix-sem ipc-posix-shm pseudo-tty)",
    "(allow signal process-info* (target same-sandbox))",
    '(deny sysctl-read (sysctl-name-prefix "kern.proc"))',
    '(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))',
    '(allow file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))',
    ...rule("deny file-read-data", view.covered),
    ...rule("allow file-read-data", [...view.shown, ...writable]),
    ...rule("allow file-write*", writable),
    ...rule("deny file-write*", [...view.readOnly, ...view.hidden]),
    ...rule("deny file-write-unlink", [...new Set([...view.readOnly, ...view.hidden].flatMap(ancestorsOf))], "literal"),
    ...rule("deny file-read-data", view.hidden),
    ...(view.network ? NETWORK : []),
  ];
  return ["-p", profile.join("\n"), ...parameters.flatMap((path, index) => ["-D", `P${index}=${path}`])];
}

const NETWORK = [
  '(allow system-socket) (allow network-bind network-inbound (local ip "*:*"))',
  '(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))',
  '(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.SystemConfiguration.configd"))',
];
