import { pathToFileURL } from "node:url";
import { messageOf } from "../diagnostics/diagnostic.ts";

type Importer = (specifier: string, parent: string) => Promise<{ default?: unknown }>;

let lending: Promise<void> | undefined;
let typescript: Promise<Importer> | undefined;

/** The default export of a user's JavaScript or TypeScript module. Throws the first real error, in one line. */
export async function importModule(path: string): Promise<unknown> {
  lending ??= import("./lend-package.ts").then(({ lendPackage }) => lendPackage());
  await lending;
  const url = pathToFileURL(path).href;
  try {
    if (!/\.[cm]?ts$/.test(path)) return defaultOf(await import(url));
    typescript ??= startTsx();
    return defaultOf(await (await typescript)(url, import.meta.url));
  } catch (error) {
    throw new Error(firstError(error), { cause: error });
  }
}

/** The namespace keeps tsx away from every other module of a program that embeds Wavework. */
async function startTsx(): Promise<Importer> {
  const [esm, cjs] = await Promise.all([import("tsx/esm/api"), import("tsx/cjs/api")]);
  cjs.register({ namespace: "wavework" });
  return esm.register({ namespace: "wavework", tsconfig: false }).import;
}

/** An ES module that was compiled to CommonJS has its default export one level down. */
function defaultOf({ default: value }: { default?: unknown }): unknown {
  const compiled = value as { __esModule?: boolean; default?: unknown } | undefined;
  return compiled?.__esModule ? compiled.default : value;
}

function firstError(error: unknown): string {
  const [first = ""] = messageOf(error)
    .replace(/^Transform failed with \d+ errors?:\n/, "")
    .split("\n");
  return first.replace(": ERROR: ", ": ");
}
