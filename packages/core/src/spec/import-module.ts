import { pathToFileURL } from "node:url";
import { messageOf } from "../diagnostics/diagnostic.ts";

type Exports = { default?: unknown };
type Importer = (path: string) => Promise<Exports>;

/** Marks the modules that tsx loads for us, and keeps it from all others of a program that embeds Wavework. */
const namespace = "wavework";

let hooked: Promise<void> | undefined;
let typescript: Promise<Importer> | undefined;

/**
 * The default export of a user's JavaScript or TypeScript module. Throws the first real error, in one line.
 * `loadJavaScript` returns a JavaScript module's default export, in place of a plain `import()`.
 */
export async function importModule(path: string, loadJavaScript?: () => Promise<unknown>): Promise<unknown> {
  hooked ??= import("./lend-package.ts").then(({ lendPackage }) => lendPackage(namespace));
  await hooked;
  const isTypeScript = /\.[cm]?ts$/.test(path);
  try {
    return defaultOf(await (isTypeScript ? importTypeScript(path) : importJavaScript(path, loadJavaScript)));
  } catch (error) {
    const place = !isTypeScript && error instanceof SyntaxError ? await syntaxPlace(path) : "";
    throw new Error(place + firstError(error), { cause: error });
  }
}

async function importJavaScript(path: string, load?: () => Promise<unknown>): Promise<Exports> {
  const importPlainly = () => import(pathToFileURL(path).href);
  // A loader may report the failure of a fallback of its own. Node remembers why the import itself failed.
  return load ? load().then((value) => ({ default: value }), importPlainly) : importPlainly();
}

async function importTypeScript(path: string): Promise<Exports> {
  typescript ??= startTsx();
  return (await typescript)(path);
}

async function startTsx(): Promise<Importer> {
  const [esmApi, cjsApi] = await Promise.all([import("tsx/esm/api"), import("tsx/cjs/api")]);
  const cjs = cjsApi.register({ namespace });
  const esm = esmApi.register({ namespace, tsconfig: false });
  return async (path) =>
    path.endsWith(".cts")
      ? { default: cjs.require(path, import.meta.url) }
      : esm.import(pathToFileURL(path).href, `${import.meta.url}?namespace=${namespace}`);
}

/** An ES module that was compiled to CommonJS has its default export one level down. */
function defaultOf({ default: value }: Exports): unknown {
  const compiled = value as { __esModule?: boolean; default?: unknown } | undefined;
  return compiled?.__esModule ? compiled.default : value;
}

/** Node tells where an ES module's syntax error is only when it prints the error itself. */
async function syntaxPlace(path: string): Promise<string> {
  const { spawnSync } = await import("node:child_process");
  const { stderr } = spawnSync(process.execPath, ["--check", path], { encoding: "utf8" });
  const place = /^.*:\d+$/m.exec(stderr ?? "");
  return place ? `${place[0]}: ` : "";
}

function firstError(error: unknown): string {
  const [first = ""] = messageOf(error)
    .replace(/^Transform failed with \d+ errors?:\n/, "")
    .split("\n");
  return first.replace(": ERROR: ", ": ");
}
