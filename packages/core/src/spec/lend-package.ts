import Module from "node:module";
import { join } from "node:path";

const OURS = /^wavework(\/sdk|\/testing)?$/;

/**
 * Node runs this hook on another thread. An import resolves as usual, and failing that as if this file had made it.
 * A .ts file that tsx loads for us is an ES module whatever its package.json says: as CommonJS, it could use neither
 * `import()` nor a top-level `await`.
 */
const hook = (namespace: string) => `
export async function resolve(specifier, context, next) {
  try {
    const found = await next(specifier, context);
    const ours = context.parentURL?.includes("namespace=${namespace}");
    return ours && /\\.ts($|\\?)/.test(found.url) ? { ...found, format: "module" } : found;
  } catch (error) {
    if (!${OURS}.test(specifier)) throw error;
    return next(specifier, { ...context, parentURL: ${JSON.stringify(import.meta.url)} });
  }
}`;

type ResolveFilename = (request: string, ...rest: unknown[]) => string;

/** Lets a module import or require `wavework/sdk` where Wavework is not installed, as under npx. */
export function lendPackage(namespace: string): void {
  Module.register(`data:text/javascript,${encodeURIComponent(hook(namespace))}`);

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
