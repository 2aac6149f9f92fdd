import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { readText } from "./read-text.ts";

const EXTENSIONS = [".yaml", ".yml", ".json", ".ts", ".js", ".mjs", ".cjs"];

/** In order of preference. After these comes the `wavework` key of package.json. */
const CONFIG_NAMES = [
  ...EXTENSIONS.map((extension) => `wavework.config${extension}`),
  ...["", ...EXTENSIONS].map((extension) => `.waveworkrc${extension}`),
];

/** The config file for specs in `folder`, if there is one. Outside a repository or package, only `folder` counts. */
export function findConfig(folder: string): string | undefined {
  for (const each of upToRoot(folder)) {
    const file = CONFIG_NAMES.map((name) => join(each, name)).find((path) => existsSync(path));
    if (file) return file;
    if (holdsConfig(join(each, "package.json"))) return join(each, "package.json");
  }
  return undefined;
}

function upToRoot(start: string): string[] {
  const folders: string[] = [];
  for (let folder = start; folders.at(-1) !== folder; folder = dirname(folder)) {
    folders.push(folder);
    if (existsSync(join(folder, ".git")) || existsSync(join(folder, "package.json"))) return folders;
  }
  return [start];
}

function holdsConfig(manifest: string): boolean {
  const text = existsSync(manifest) && readText(manifest);
  if (typeof text !== "string") return false;
  try {
    return JSON.parse(text)?.wavework !== undefined;
  } catch {
    // Loading it will say where it is broken.
    return /"wavework"\s*:\s*\{/.test(text);
  }
}
