// Imported only when a config file is there.
import { basename, extname } from "node:path";
import { type Json, parseJson, stringifyJson } from "@wavework/sdk";
import { defaultLoaders } from "cosmiconfig";
import { messageOf } from "../diagnostics/diagnostic.ts";
import type { Problems } from "../diagnostics/problems.ts";
import { readText, shownPath } from "./read-text.ts";
import { fromValue, fromYaml, inside, type Written } from "./source.ts";
import { isMap } from "./values.ts";

const MODULE_EXTENSIONS = [".ts", ".js", ".mjs", ".cjs"];

/**
 * A config file's value, not yet checked.
 *
 * Of cosmiconfig, only the JavaScript loader is used. `cosmiconfig()` first runs any `.config/config.js` in the
 * working folder, where a writer could put one. Its data loaders keep no positions for diagnostics, and its
 * TypeScript loader needs the `typescript` package and writes into the project.
 */
export async function loadConfig(file: string, problems: Problems): Promise<Written<Json> | undefined> {
  const text = readText(file);
  if (typeof text !== "string") return void problems.add(() => text);
  if (text.trim() === "") return fromValue(file, {}, problems);
  if (!MODULE_EXTENSIONS.includes(extname(file))) return readData(file, text, problems);
  try {
    return fromValue(file, await runModule(file, text), problems);
  } catch (error) {
    return void problems.add(() => ({ message: `cannot load ${shownPath(file)}: ${messageOf(error)}` }));
  }
}

function readData(file: string, text: string, problems: Problems): Written<Json> | undefined {
  const written = fromYaml(file, text, problems);
  if (!written || basename(file) !== "package.json") return written;
  const value = isMap(written.value) ? (written.value.wavework ?? null) : null;
  return { value, at: inside(written.at, "wavework") };
}

async function runModule(file: string, text: string): Promise<Json> {
  const { importModule } = await import("./import-module.ts");
  const exported = await importModule(file, () => defaultLoaders[".js"](file, text));
  if (!isMap(exported)) throw new Error("its default export must be an object");
  return parseJson(stringifyJson(exported));
}
