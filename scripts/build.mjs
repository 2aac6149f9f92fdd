// Bundles the published package into dist/.
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { buildTypes } from "./build-types.mjs";
import { generateValidators } from "./generate-validators.mjs";
import { inlineBrowserCode } from "./inline-browser-code.mjs";
import { licenceNotices } from "./licence-notices.mjs";
import { writeChunks } from "./write-chunks.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = join(root, "dist");
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const libraries = {
  index: "packages/core/src/api/index.ts",
  sdk: "packages/sdk/src/index.ts",
  testing: "packages/core/src/api/testing.ts",
};
const common = { absWorkingDir: root, bundle: true, platform: "node", target: "node20", logLevel: "warning" };

/** commander loads child_process at once, for subcommands that are programs of their own. We have none. */
const noSubprograms = {
  name: "no-subprograms",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      /node_modules[\\/]commander[\\/]/.test(importer) ? { path, namespace: "unused" } : undefined,
    );
    onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "" }));
  },
};

await generateValidators();
rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
const { sdk, ...chunked } = {
  cli: "packages/core/src/cli/main.ts",
  parser: "packages/core/src/material/parser-main.ts",
  ...libraries,
};
await Promise.all([
  bundle(),
  build({ ...common, entryPoints: [sdk], outfile: join(dist, "sdk.mjs"), format: "esm" }),
  build({ ...common, entryPoints: [sdk], outfile: join(dist, "sdk.cjs"), format: "cjs" }),
  buildTypes(root, Object.values(libraries), join(dist, "types")),
]);
cpSync(join(root, "packages/core/templates"), join(dist, "templates"), { recursive: true });

async function bundle() {
  const result = await build({
    ...common,
    entryPoints: chunked,
    outdir: dist,
    outExtension: { ".js": ".cjs" },
    write: false,
    splitting: true,
    format: "esm",
    minifySyntax: true,
    metafile: true,
    plugins: [inlineBrowserCode, noSubprograms],
    // The build of yaml for Node reads the environment at every token, for a debug log.
    alias: { yaml: "./node_modules/yaml/browser/index.js" },
    // cosmiconfig names typescript in a loader that is never used.
    external: [...Object.keys(manifest.dependencies), "typescript"],
    define: { WAVEWORK_VERSION: JSON.stringify(manifest.version) },
  });
  await writeChunks(result, dist, Object.keys(chunked));
  writeFileSync(join(dist, "THIRD-PARTY-NOTICES.txt"), licenceNotices(root, result.metafile));
}
