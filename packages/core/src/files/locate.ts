import { basename, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { isConfigFile, isEnvFile, isGit, isRecords } from "./protected-names.ts";
import { isWithin, realPath, statOf } from "./real-path.ts";

/** A place in the workspace. */
export interface Location {
  real: string;
  /** The real path from the root, with forward slashes: one name for a file, however it was reached. */
  path: string;
  /** The path from the root as it was asked for, before links were followed. */
  asked: string;
}

const fromRoot = (root: string, path: string) => relative(root, path).split(sep).join("/");

/** Throws unless the path is inside `root` once its links are followed, and is none of the `hidden` files. */
export function locate(root: string, path: string, hidden?: string[]): Location {
  if (path.includes("\0")) throw new Error("a path cannot hold a NUL character");
  const absolute = resolve(root, path);
  const real = realPath(absolute);
  if (!isWithin(root, real)) {
    const how = isWithin(root, absolute) ? "leads, by a symbolic link," : "is";
    throw new Error(`${path} ${how} outside the workspace`);
  }
  if (hidden?.includes(real)) throw new Error(`${path} is off limits`);
  return { real, path: fromRoot(root, real), asked: fromRoot(root, absolute) };
}

function refuseInternals({ path, asked }: Location): void {
  const segments = [...path.split("/"), ...asked.split("/")];
  if (segments.some(isRecords)) throw new Error(`${asked} is off limits: .wavework holds the runs' own records`);
  if (segments.some(isGit)) throw new Error(`${asked} is off limits: .git belongs to git`);
}

export function checkReadable(location: Location): void {
  refuseInternals(location);
  const named = [location.path, location.asked].some((path) => isEnvFile(basename(path)));
  // A folder of that name is a Python environment.
  if (named && !statOf(location.real)?.isDirectory()) {
    throw new Error(`${location.asked} is off limits: .env files hold secrets`);
  }
}

export function checkSavable(location: Location, sources: string[]): void {
  refuseInternals(location);
  const real = location.real.toLowerCase();
  if (sources.some((source) => isWithin(realPath(source).toLowerCase(), real))) {
    throw new Error(`${location.asked} cannot be changed: Wavework loaded it for this run`);
  }
}

export function checkWritable(location: Location, sources: string[]): void {
  checkReadable(location);
  checkSavable(location, sources);
  if ([...location.path.split("/"), basename(location.asked)].some(isConfigFile)) {
    throw new Error(`${location.asked} cannot be written: Wavework would load it as its config`);
  }
}

/** Adds Wavework's own code where it is installed as a package: parts of it are loaded in mid-run. */
export function withOwnCode(sources: string[]): string[] {
  const installed = /^.*[\\/]node_modules[\\/]wavework(?=[\\/])/.exec(fileURLToPath(import.meta.url));
  return installed ? [...sources, installed[0]] : sources;
}
