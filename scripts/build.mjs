// Bundles the published package into dist/.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { buildTypes } from "./build-types.mjs";
import { generateValidators } from "./generate-validators.mjs";
import { inlineBrowserCode } from "./inline-browser-code.mjs";
import { licenceNotices } from "./licence-notices.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = join(root, "dist");
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const libraries = {
  index: "packages/core/src/api/index.ts",
  sdk: "packages/sdk/src/index.ts",
  testing: "packages/core/src/api/testing.ts",
};
const common = { absWorkingDir: root, bundle: true, platform: "node", target: "node20", logLevel: "warning" };

await generateValidators();
rmSync(dist, { recursive: true, force: true });
const [{ metafile }] = await Promise.all([
  build({
    ...common,
    entryPoints: { cli: "packages/core/src/cli/main.ts", ...libraries },
    outdir: dist,
    splitting: true,
    format: "esm",
    // Names are kept and lines are short, so that a stack trace can be read.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    metafile: true,
    plugins: [inlineBrowserCode],
    // cosmiconfig names typescript in a loader that is never used.
    external: [...Object.keys(manifest.dependencies), "typescript"],
    define: { WAVEWORK_VERSION: JSON.stringify(manifest.version) },
    // Bundled CommonJS dependencies require Node's own modules.
    banner: {
      js: 'import { createRequire as $createRequire } from "node:module"; const require = $createRequire(import.meta.url);',
    },
  }),
  build({ ...common, entryPoints: [libraries.sdk], outfile: join(dist, "sdk.cjs"), format: "cjs" }),
  buildTypes(root, Object.values(libraries), join(dist, "types")),
]);
cpSync(join(root, "packages/core/templates"), join(dist, "templates"), { recursive: true });
writeFileSync(join(dist, "THIRD-PARTY-NOTICES.txt"), licenceNotices(root, metafile));
