// Bundles the entry points into CommonJS chunks, which can be loaded from a code cache.
import { build } from "rolldown";
import { inlineBrowserCode } from "./inline-browser-code.mjs";

/**
 * What the common commands load. Code that the same ones of these import goes into one chunk, so that a run opens a
 * dozen files and not over a hundred. All other code is split wherever it is imported lazily.
 */
const STAGES = [
  "core/src/cli/command-line.ts",
  "core/src/cli/commands/show.ts",
  "core/src/cli/commands/validate.ts",
  "core/src/cli/commands/run.ts",
  "core/src/api/index.ts",
  "plugins/src/providers/request-reply.ts",
];

/** commander loads child_process at once, for subcommands that are programs of their own. We have none. */
const noSubprograms = {
  name: "no-subprograms",
  resolveId: {
    filter: { id: /^node:child_process$/ },
    handler: (_, importer) => (/node_modules[\\/]commander[\\/]/.test(importer) ? "\0unused" : undefined),
  },
  load: { filter: { id: /^\0unused$/ }, handler: () => "export default {};" },
};

/** A chunk that uses `import()` cannot be cached, so a lazy import of one of Node's modules becomes a chunk too. */
const lazyBuiltins = {
  name: "lazy-builtins",
  resolveDynamicImport: (id) => (id.startsWith("node:") ? `\0lazy:${id}` : undefined),
  load: { filter: { id: /^\0lazy:/ }, handler: (id) => `export * from "${id.slice("\0lazy:".length)}";` },
};

/** Returns a function that names a module's chunk by the stages that import it, such as `stages-235`. */
function chunkByStages(root) {
  let reached;
  const importedBy = (stage, { getModuleInfo }) => {
    const ids = new Set([`${root}packages/${stage}`]);
    for (const id of ids) for (const next of getModuleInfo(id)?.importedIds ?? []) ids.add(next);
    return ids;
  };
  return (id, context) => {
    reached ??= STAGES.map((stage) => importedBy(stage, { getModuleInfo: (each) => context.getModuleInfo(each) }));
    const stages = reached.flatMap((ids, index) => (ids.has(id) ? [index] : []));
    // An entry point keeps a chunk of its own, so that it exports no more than it declares.
    return stages.length && !context.getModuleInfo(id)?.isEntry ? `stages-${stages.join("")}` : null;
  };
}

/** Returns the chunks, and the paths of the files whose code is in them. */
export async function bundle(root, entries, manifest) {
  const inlined = new Set();
  const { output } = await build({
    cwd: root,
    input: entries,
    platform: "node",
    plugins: [inlineBrowserCode(inlined), noSubprograms, lazyBuiltins],
    // The build of yaml for Node reads the environment at every token, for a debug log.
    resolve: { alias: { yaml: `${root}node_modules/yaml/browser/index.js` } },
    // cosmiconfig names typescript in a loader that is never used.
    external: [...Object.keys(manifest.dependencies), "typescript"].map((name) => new RegExp(`^${name}(/|$)`)),
    transform: { target: "node20", define: { WAVEWORK_VERSION: JSON.stringify(manifest.version) } },
    preserveEntrySignatures: "allow-extension",
    // unpdf uses import.meta only to look for a package that we do not ship.
    checks: { emptyImportMeta: false },
    write: false,
    output: {
      format: "cjs",
      strict: true,
      entryFileNames: "[name].cjs",
      chunkFileNames: "[name]-[hash].cjs",
      externalLiveBindings: false,
      comments: false,
      // Names and lines are kept, so that a stack trace can be read. ASCII is quicker to load.
      minify: { compress: true, mangle: false, codegen: { removeWhitespace: false, asciiOnly: true } },
      codeSplitting: {
        groups: [{ debugName: "stages", name: chunkByStages(root), includeDependenciesRecursively: false }],
      },
    },
  });
  return { chunks: output, sources: [...output.flatMap(({ moduleIds }) => moduleIds), ...inlined] };
}
