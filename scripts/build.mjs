// Bundles the published package into dist/.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { generateValidators } from "./generate-validators.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

await generateValidators();
rmSync(join(root, "dist"), { recursive: true, force: true });
await build({
  absWorkingDir: root,
  entryPoints: {
    cli: "packages/core/src/cli/main.ts",
    index: "packages/core/src/api/index.ts",
    sdk: "packages/sdk/src/index.ts",
  },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  // cosmiconfig names typescript in a loader that is never used.
  external: [...Object.keys(manifest.dependencies), "typescript"],
  define: { WAVEWORK_VERSION: JSON.stringify(manifest.version) },
  // Bundled CommonJS dependencies require Node's own modules.
  banner: {
    js: 'import { createRequire as $createRequire } from "node:module"; const require = $createRequire(import.meta.url);',
  },
  logLevel: "warning",
});
