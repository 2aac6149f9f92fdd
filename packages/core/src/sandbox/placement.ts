// How a checkout is put in the workspace's place, for a command or a program.

/** Programs that can mount an overlay where bubblewrap, before 0.11, cannot. */
export interface Mounters {
  unshare: string;
  mount: string;
}

export interface Placement {
  /** The user's folder. */
  workspace: string;
  /** The top of the repository that holds the workspace, or else the workspace. */
  top: string;
  /** The checkout's own folder. It holds `copy`, and for an overlay `lower`, `upper`, `work` and `merged`. */
  folder: string;
  /** The checkout's copy of `top`, and within that, of the workspace. */
  copy: string;
  files: string;
  /** The folder that holds every run's checkouts. A command must not reach the hard links in it. */
  shelf: string;
  /** The user's git folders, which hold hooks and credentials. */
  gitFolders: string[];
  /** Folders and files that are put at another path, for the checkout's own git. */
  binds: { from: string; to: string; writable: boolean }[];
  /** Present if the ignored files lie under `files`, and not in it. */
  overlay?: { by?: Mounters };
}

const MOUNT_THEN_RUN = `cd "$1" && "$2" -t overlay overlay -o userxattr,lowerdir=lower,upperdir=upper,workdir=work merged && shift 2 && exec "$@"`;

/** The words that start bubblewrap, whose path is `program`. */
export function launcherFor(program: string, placement?: Placement): string[] {
  if (!placement?.overlay?.by) return [program];
  const { unshare, mount } = placement.overlay.by;
  // Mounting takes root in a namespace, so bubblewrap has to give the user back their own id.
  const ownIds = ["--unshare-user", "--uid", String(process.getuid?.()), "--gid", String(process.getgid?.())];
  return [unshare, "-Urm", "/bin/sh", "-c", MOUNT_THEN_RUN, "sh", placement.folder, mount, program, ...ownIds];
}

/** Bubblewrap's options that put the checkout at the workspace's path. They come after all other mounts. */
export function placementOptions(placement: Placement): string[] {
  const { workspace, top, files, binds } = placement;
  return [
    ...workspaceOptions(placement),
    ...binds.flatMap(({ from, to, writable }) => [writable ? "--bind" : "--ro-bind", from, to]),
    // Git would not look for `.git` above the mount.
    ...(top === workspace ? [] : ["--setenv", "GIT_DISCOVERY_ACROSS_FILESYSTEM", "1"]),
    // A plugin may hand a command a path that starts with `workspace.root`.
    ...["--symlink", workspace, files],
  ];
}

function workspaceOptions({ workspace, folder, files, overlay }: Placement): string[] {
  if (!overlay) return ["--bind", files, workspace];
  if (overlay.by) return ["--bind", `${folder}/merged`, workspace];
  return ["--overlay-src", `${folder}/lower`, "--overlay", files, `${folder}/work`, workspace];
}

/** A command line that sees the checkout in the workspace's place, and keeps all its other rights. */
export function unconfined(program: string, placement: Placement, argv: string[]): string[] {
  const { workspace, top, shelf, gitFolders } = placement;
  return [
    ...launcherFor(program, placement),
    ...["--dev-bind", "/", "/"],
    ...(top === workspace ? [] : ["--ro-bind", top, top]),
    ...[shelf, ...gitFolders].flatMap((path) => ["--tmpfs", path]),
    ...placementOptions(placement),
    ...["--chdir", workspace, "--", ...argv],
  ];
}
