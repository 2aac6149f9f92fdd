import { realpathSync } from "node:fs";
import { dirname, isAbsolute, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Json, Plugin } from "@wavework/sdk";
import { type Diagnostic, messageOf, type Place } from "../diagnostics/diagnostic.ts";
import { MARKER } from "../secrets/redactor.ts";
import { importModule } from "../spec/import-module.ts";
import { isFile, withLocalImports } from "../spec/local-imports.ts";
import { type Env, resolveSecrets, secretNames } from "../spec/secrets.ts";
import { pluginFaults } from "./plugin-faults.ts";

/** One entry of `plugins`. */
export interface PluginUse {
  use: string;
  with?: Record<string, Json>;
  /** The file that names it. */
  from: string;
  place?: Place;
}

export interface LoadedPlugins {
  plugins: Plugin[];
  /** The plugins' own files and their relative imports, which no writer may change. */
  files: string[];
  /** The values that `{ env: NAME }` options stood for. */
  secrets: string[];
  /** Options whose variable is not set. They stop a run, but not `validate`. */
  unset: Diagnostic[];
  diagnostics: Diagnostic[];
}

const LOAD_SECONDS = 60;

/** Loads each module once. Where several entries name it, the last one's options count. */
export async function loadPlugins(
  uses: PluginUse[],
  { builtins, env }: { builtins: Plugin[]; env: Env },
): Promise<LoadedPlugins> {
  const loaded: LoadedPlugins = { plugins: [], files: [], secrets: [], unset: [], diagnostics: [] };
  const about = ({ use, place }: PluginUse, fault: string, fix?: string) => ({
    message: `plugin "${use}" ${fault}`,
    fix,
    place,
  });

  const modules = new Map<string, PluginUse>();
  for (const use of uses) {
    const found = await locate(use);
    if (typeof found === "string") modules.set(found, { ...use, with: use.with ?? modules.get(found)?.with });
    else loaded.diagnostics.push(about(use, found.fault, found.fix));
  }

  for (const [file, use] of modules) {
    const { options, secrets, unset } = readOptions(use.with ?? {}, env);
    loaded.secrets.push(...secrets);
    loaded.unset.push(...unset.map((name) => about(use, `needs ${name}, which is not set`, `export ${name}=…`)));
    try {
      loaded.files.push(...withLocalImports(file));
      const exported = await inTime(importModule(file));
      const plugin: unknown = typeof exported === "function" ? await inTime(exported(options)) : exported;
      const faults = pluginFaults(plugin, [...builtins, ...loaded.plugins]);
      if (plugin === exported && Object.keys(use.with ?? {}).length) faults.push("takes no options, but has `with`");
      if (faults.length) loaded.diagnostics.push(...faults.map((fault) => about(use, fault)));
      else loaded.plugins.push(plugin as Plugin);
    } catch (error) {
      const reason = secrets.reduce((text, secret) => text.replaceAll(secret, MARKER), messageOf(error));
      loaded.diagnostics.push(about(use, `failed to load: ${reason}`));
    }
  }
  return loaded;
}

function inTime<T>(loading: T | Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`it was not ready after ${LOAD_SECONDS} seconds`)), LOAD_SECONDS * 1000);
  });
  return Promise.race([loading, late]).finally(() => clearTimeout(timer));
}

/** An unset variable reads as `$NAME`, so that a plugin that insists on its key can still be validated. */
function readOptions(written: Record<string, Json>, env: Env) {
  const names = [...new Set(secretNames(written))];
  const values = Object.fromEntries(names.map((name) => [name, env[name] || `$${name}`]));
  return {
    options: resolveSecrets(written, values),
    secrets: names.flatMap((name) => env[name] || []),
    unset: names.filter((name) => !env[name]),
  };
}

async function locate({ use, from }: PluginUse): Promise<string | { fault: string; fix: string }> {
  const path = resolve(dirname(from), use);
  if (isFile(path)) return realpathSync(path);
  const noFile = {
    fault: `was not found: there is no file ${path}`,
    fix: `give its path from ${dirname(resolve(from))}, with its extension`,
  };
  if (use.startsWith(".") || isAbsolute(use)) return noFile;
  const packages = await import("import-meta-resolve");
  try {
    return realpathSync(fileURLToPath(packages.resolve(use, pathToFileURL(from).href)));
  } catch (error) {
    if (/\.[cm]?[jt]s$/.test(use)) return noFile;
    return {
      fault: `was not found: ${messageOf(error)}`,
      fix: "install the package, or give a path that starts with ./",
    };
  }
}
