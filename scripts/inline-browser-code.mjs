// An esbuild plugin: `import text from "inline:./FILE"` gives FILE, bundled for a browser, as a string.
import { resolve } from "node:path";
import { build } from "esbuild";

export const inlineBrowserCode = {
  name: "inline-browser-code",
  setup({ initialOptions, onResolve, onLoad, onEnd }) {
    const outputs = {};
    onResolve({ filter: /^inline:/ }, ({ path, resolveDir }) => ({
      namespace: "inline",
      path: path.slice("inline:".length),
      pluginData: resolveDir,
    }));
    onLoad({ filter: /./, namespace: "inline" }, async ({ path, pluginData: folder }) => {
      const { outputFiles, metafile } = await build({
        absWorkingDir: initialOptions.absWorkingDir,
        metafile: true,
        entryPoints: [resolve(folder, path)],
        bundle: true,
        minify: true,
        write: false,
        format: "iife",
        target: ["chrome123", "firefox120", "safari17.5"],
        logLevel: "silent",
      });
      Object.assign(outputs, metafile.outputs);
      return { contents: outputFiles[0].text, loader: "text" };
    });
    // The licence notices are drawn from the metafile, and must cover the libraries in the page too.
    onEnd(({ metafile }) => void Object.assign(metafile?.outputs ?? {}, outputs));
  },
};
