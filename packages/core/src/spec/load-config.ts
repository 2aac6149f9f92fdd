// Imported only when a config file is there.
import { basename, extname } from "node:path";
import type { Json } from "@wavework/sdk";
import { Explorer } from "cosmiconfig/dist/Explorer.js";
import { messageOf } from "../diagnostics/diagnostic.ts";
import type { Problems } from "../diagnostics/problems.ts";
import { readText, shownPath } from "./read-text.ts";
import { fromValue, fromYaml, inside, type Written } from "./source.ts";
import { isMap } from "./values.ts";

/** A config file's value, not yet checked. */
export async function loadConfig(file: string, problems: Problems): Promise<Written<Json> | undefined> {
  const text = readText(file);
  if (typeof text !== "string") return void problems.add(() => text);

  const loadData = () => {
    const written = fromYaml(file, text, problems);
    if (!written || basename(file) !== "package.json") return { written };
    const value = isMap(written.value) ? (written.value.wavework ?? null) : null;
    return { wavework: { written: { value, at: inside(written.at, "wavework") } } };
  };
  const loadModule = async () => {
    const { importModule } = await import("./import-module.ts");
    const exported = await importModule(file);
    if (!isMap(exported)) throw new Error("its default export must be an object");
    return { written: fromValue(file, JSON.parse(JSON.stringify(exported)), problems) };
  };

  // Not cosmiconfig(), which first runs any .config/config.js in the current directory: a writer could put one there.
  const explorer = new Explorer({
    packageProp: "wavework",
    searchPlaces: [basename(file)],
    loaders: { [extname(file) || "noExt"]: /\.(ts|[mc]?js)$/.test(file) ? loadModule : loadData },
    searchStrategy: "none",
    ignoreEmptySearchPlaces: true,
    cache: false,
    transform: (result) => result,
    mergeImportArrays: false,
    mergeSearchPlaces: false,
  });
  try {
    const result = await explorer.load(file);
    return result?.isEmpty ? fromValue(file, {}, problems) : result?.config?.written;
  } catch (error) {
    return void problems.add(() => ({ message: `cannot load ${shownPath(file)}: ${messageOf(error)}` }));
  }
}
