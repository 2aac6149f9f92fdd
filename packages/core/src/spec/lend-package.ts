import Module from "node:module";
import { join } from "node:path";

const OURS = /^wavework(\/sdk|\/testing)?$/;

/** Resolves an import as usual, and failing that as if this file had made it. Node 20 runs it on another thread. */
const IMPORT_HOOK = `
export async function resolve(specifier, context, next) {
  try {
    return await next(specifier, context);
  } catch (error) {
    if (!${OURS}.test(specifier)) throw error;
    return next(specifier, { ...context, parentURL: ${JSON.stringify(import.meta.url)} });
  }
}`;

type ResolveFilename = (request: string, ...rest: unknown[]) => string;

/** Lets a module import or require `wavework/sdk` where Wavework is not installed, as under npx. */
export function lendPackage(): void {
  Module.register(`data:text/javascript,${encodeURIComponent(IMPORT_HOOK)}`);

  // Node 20 has no public hook for `require`.
  const loader = Module as unknown as { _resolveFilename: ResolveFilename };
  const usual = loader._resolveFilename;
  loader._resolveFilename = (request, ...rest) => {
    try {
      return usual.call(loader, request, ...rest);
    } catch (error) {
      if (request !== "wavework/sdk") throw error;
      return join(Module.createRequire(import.meta.url).resolve("wavework/package.json"), "../dist/sdk.cjs");
    }
  };
}
