// A bundler plugin: `import text from "inline:./FILE"` gives FILE, bundled for a browser, as a string.
import { dirname, relative, resolve } from "node:path";
import { build } from "esbuild";

const PREFIX = "\0inline:";
/** Without it, the bundler would go by the file's own ending. */
const SUFFIX = ".js";

/** Adds the path of each file that it bundles to `sources`. */
export const inlineBrowserCode = (sources = new Set()) => ({
  name: "inline-browser-code",
  resolveId: {
    filter: { id: /^inline:/ },
    // The id is printed in the bundle, which must not name the folder that it was built in.
    handler: (id, importer) => PREFIX + relative(".", resolve(dirname(importer), id.slice("inline:".length))) + SUFFIX,
  },
  load: {
    filter: { id: /^\0inline:/ },
    async handler(id) {
      const { outputFiles, metafile } = await build({
        metafile: true,
        entryPoints: [resolve(id.slice(PREFIX.length, -SUFFIX.length))],
        bundle: true,
        minify: true,
        write: false,
        format: "iife",
        target: ["chrome123", "firefox120", "safari17.5"],
        logLevel: "silent",
      });
      for (const { inputs } of Object.values(metafile.outputs))
        for (const path of Object.keys(inputs)) sources.add(resolve(path));
      return `export default ${JSON.stringify(outputFiles[0].text)};`;
    },
  },
});
