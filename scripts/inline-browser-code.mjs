// An esbuild plugin: `import text from "inline:./FILE"` gives FILE, bundled for a browser, as a string.
import { relative, resolve } from "node:path";
import { build } from "esbuild";

export const inlineBrowserCode = {
  name: "inline-browser-code",
  setup({ initialOptions, onResolve, onLoad, onEnd }) {
    const root = initialOptions.absWorkingDir;
    const outputs = {};
    onResolve({ filter: /^inline:/ }, ({ path, resolveDir }) => ({
      namespace: "inline",
      path: relative(root, resolve(resolveDir, path.slice("inline:".length))),
    }));
    onLoad({ filter: /./, namespace: "inline" }, async ({ path }) => {
      const { outputFiles, metafile } = await build({
        absWorkingDir: root,
        metafile: true,
        entryPoints: [resolve(root, path)],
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
