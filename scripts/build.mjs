// Bundles the published package into dist/.
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { buildTypes } from "./build-types.mjs";
import { bundle } from "./bundle.mjs";
import { generateValidators } from "./generate-validators.mjs";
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

await generateValidators();
rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
const { sdk, ...chunked } = {
  cli: "packages/core/src/cli/main.ts",
  parser: "packages/core/src/material/parser-main.ts",
  "finish-landing": "packages/core/src/landing/finish-main.ts",
  ...libraries,
};
await Promise.all([
  writeBundle(),
  build({ ...common, entryPoints: [sdk], outfile: join(dist, "sdk.mjs"), format: "esm" }),
  build({ ...common, entryPoints: [sdk], outfile: join(dist, "sdk.cjs"), format: "cjs" }),
  buildTypes(root, Object.values(libraries), join(dist, "types")),
]);
cpSync(join(root, "packages/core/templates"), join(dist, "templates"), { recursive: true });

async function writeBundle() {
  const { chunks, sources } = await bundle(root, chunked, manifest);
  await writeChunks(chunks, dist);
  writeFileSync(join(dist, "THIRD-PARTY-NOTICES.txt"), licenceNotices(sources));
}
