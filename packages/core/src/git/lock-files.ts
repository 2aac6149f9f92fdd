import { basename } from "node:path";

const LOCK_FILES = new Set(
  `package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb deno.lock Cargo.lock poetry.lock
  uv.lock pdm.lock Pipfile.lock pixi.lock Gemfile.lock composer.lock go.sum mix.lock pubspec.lock Podfile.lock
  Package.resolved packages.lock.json gradle.lockfile flake.lock`.split(/\s+/),
);

/** A file that a package manager writes. */
export const isLockFile = (path: string): boolean => LOCK_FILES.has(basename(path));

/** Whether a change to this file means that something is to be installed. People write a requirements file by hand. */
export const callsForInstall = (path: string): boolean =>
  isLockFile(path) || /^requirements.*\.txt$/.test(basename(path));
