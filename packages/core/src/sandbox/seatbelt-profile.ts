// In a profile, the last rule that matches decides.

import { basename, join } from "node:path";
import { isRecords } from "../files/protected-names.ts";
import { ancestorsOf, isWithin, statOf } from "../files/real-path.ts";
import type { InUse, SharedTemp } from "./mac-in-use.ts";
import type { Placement } from "./placement.ts";
import type { View } from "./sandbox-view.ts";

/** Returns the text that stands for a path in the profile. */
type Name = (path: string) => string;

/** The options of sandbox-exec. Paths go in as parameters, never as profile text. */
export function seatbeltOptions(view: View, scratch: string, inUse: InUse): string[] {
  const parameters: string[] = [];
  const name: Name = (path) => {
    if (!parameters.includes(path)) parameters.push(path);
    return `(param "P${parameters.indexOf(path)}")`;
  };
  const withScratch = { ...view, writable: [...view.writable, ...ownFolders(view), scratch] };
  const profile = [
    ...BASICS,
    ...TERMINALS,
    ...fileRules(withScratch, inUse.temps, name),
    ...socketRules(withScratch, inUse.sockets, name),
    ...(view.network ? NETWORK : loopbackRules(inUse.ports)),
  ];
  return ["-p", profile.join("\n"), ...parameters.flatMap((path, index) => ["-D", `P${index}=${path}`])];
}

const ownFolders = ({ placement, privateHome }: View): string[] => [placement?.copy ?? [], privateHome ?? []].flat();

const services = (...names: string[]) => names.map((name) => `(allow mach-lookup (global-name "com.apple.${name}"))`);

const BASICS = [
  "(version 1)",
  "(deny default)",
  "(allow process-exec process-fork sysctl-read file-read* ipc-posix-sem ipc-posix-shm)",
  "(allow signal process-info* (target same-sandbox))",
  // Other processes' arguments and environment hold keys.
  '(deny sysctl-read (sysctl-name-prefix "kern.proc"))',
  '(allow sysctl-read (sysctl-name-prefix "kern.proc.pid.") (sysctl-name-prefix "kern.proc.pgrp."))',
  '(allow file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))',
  // Users, groups and the place of the temporary folder.
  ...services("system.opendirectoryd.libinfo", "system.opendirectoryd.membership", "bsd.dirhelper"),
  // Java and Swift ask about the processor, power and locale as they start. Other programs' preferences stay closed.
  '(allow sysctl-write (sysctl-name "kern.grade_cputype"))',
  '(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))',
  '(allow user-preference-read (preference-domain "kCFPreferencesAnyApplication"))',
  ...services("PowerManagement.control", "cfprefsd.agent", "cfprefsd.daemon"),
];

/** The system marks the terminals that a command opens for itself. The user's own stay closed. */
const TERMINALS = [
  "(allow pseudo-tty)",
  '(allow file-write* file-ioctl (literal "/dev/ptmx") (literal "/dev/tty"))',
  '(deny file-read-data (regex #"^/dev/ttys"))',
  '(allow file-read-data file-write* file-ioctl (require-all (regex #"^/dev/ttys") (extension "com.apple.sandbox.pty")))',
];

const NETWORK = [
  "(allow system-socket)",
  '(allow network-bind network-inbound (local ip "*:*"))',
  '(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))',
  // Certificates, and the network's settings.
  ...services("SecurityServer", "trustd.agent", "ocspd", "networkd"),
  ...services("SystemConfiguration.configd", "SystemConfiguration.DNSConfiguration"),
];

function loopbackRules(listening: number[]): string[] {
  return [
    // A server that names no address binds to all of them.
    '(allow network-bind (local ip "*:*"))',
    '(allow network-inbound (local ip "localhost:*"))',
    '(allow network-outbound (remote ip "localhost:*"))',
    ...listening.map((port) => `(deny network-outbound (remote ip "localhost:${port}"))`),
  ];
}

function fileRules(view: View, temps: SharedTemp[], name: Name): string[] {
  const under = (action: string, paths: string[]) => paths.map((path) => `(${action} (subpath ${name(path)}))`);
  const at = (action: string, paths: string[]) => paths.map((path) => `(${action} (literal ${name(path)}))`);
  const unwritable = view.hidden;
  const hiddenFolders = view.hidden.filter((path) => statOf(path)?.isDirectory());
  const hiddenFiles = view.hidden.filter((path) => !hiddenFolders.includes(path));
  const recordsIgnoreFiles = hiddenFolders
    .filter((path) => isRecords(basename(path)))
    .map((path) => join(path, ".gitignore"));
  return [
    ...under("deny file-read-data", view.covered),
    ...temps.flatMap((temp) => [
      `(allow file-read-data file-write* (require-all (subpath ${name(temp.folder)}) ${usableNames(temp)}))`,
      ...under("deny file-read-data file-write*", temp.taken),
    ]),
    ...under("allow file-read-data", [...view.shown, ...view.writable]),
    ...under("allow file-write*", view.writable),
    ...(view.placement ? checkoutRules(view, view.placement, under) : []),
    ...under("deny file-write*", unwritable),
    ...at("deny file-write-unlink", [...new Set(unwritable.flatMap(ancestorsOf))]),
    // Tools skip a file that they cannot find, but fail on one that they find and cannot read.
    ...at("deny file-read-data file-read-metadata", hiddenFiles),
    // Linters and git walk the workspace, and would stop at a folder that cannot be listed.
    ...hiddenFolders.map((path) => `(deny file-read-data (require-all (subpath ${name(path)}) ${NOT_A_FOLDER}))`),
    ...at("allow file-read-data", recordsIgnoreFiles),
  ];
}

/** A checkout cannot be at the workspace's path here. So the workspace is unreadable, or a test could run on its files. */
function checkoutRules(
  view: View,
  placement: Placement,
  under: (action: string, paths: string[]) => string[],
): string[] {
  const { workspace, top, shelf, gitFolders, binds } = placement;
  return [
    ...under("deny file-write*", [top]),
    ...under("deny file-read-data file-write*", [workspace, shelf, ...gitFolders]),
    ...under(
      "allow file-read-data",
      binds.map(({ from }) => from),
    ),
    ...under("allow file-read-data file-write*", ownFolders(view)),
  ];
}

const NOT_A_FOLDER = "(require-not (vnode-type DIRECTORY))";

/** The folder is matched by its depth alone, which keeps its path out of the profile's text. */
function usableNames({ folder, names }: SharedTemp): string {
  return `(regex #"^${folder.replace(/[^/]+/g, "[^/]+")}/${names}(/|$)")`;
}

/** A command may have Unix sockets wherever it may write, but cannot connect to those that were there before it. */
function socketRules(view: View, listening: string[], name: Name): string[] {
  const isWritable = (path: string) => view.writable.some((folder) => isWithin(folder, path));
  const closed = [...view.hidden, ...listening].filter(isWritable);
  return [
    "(allow system-socket (socket-domain AF_UNIX))",
    ...view.writable.flatMap((path) => [
      `(allow network-bind network-inbound (local unix-socket (subpath ${name(path)})))`,
      `(allow network-outbound (remote unix-socket (subpath ${name(path)})))`,
    ]),
    ...closed.map((path) => `(deny network-outbound (remote unix-socket (subpath ${name(path)})))`),
  ];
}
