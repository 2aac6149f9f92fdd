// Writes the bundle's chunks, the loader that reads them through the code cache, and the entry points that call it.
import { hash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const REQUIRE = 'process.getBuiltinModule("node:module").createRequire(import.meta.url)';

/** Each entry point becomes a small module that loads its chunk. A program's is CommonJS, which starts sooner. */
export async function writeChunks(chunks, dist) {
  for (const { fileName, code } of chunks) writeFileSync(join(dist, fileName), code);
  await buildLoader(chunks, dist);
  for (const { name, fileName, exports } of chunks.filter(({ isEntry }) => isEntry)) {
    const loading = `("./load-chunk.cjs").load("./${fileName}");\n`;
    if (exports.length)
      writeFileSync(join(dist, `${name}.mjs`), `export const { ${exports.join(", ")} } = ${REQUIRE}${loading}`);
    else writeFileSync(join(dist, `${name}.js`), `#!/usr/bin/env node\nrequire${loading}`, { mode: 0o755 });
  }
}

function buildLoader(chunks, dist) {
  const bundleHash = hash("sha256", chunks.map(({ code }) => code).join());
  const importing = chunks.filter(({ code }) => code.includes("import(")).map(({ fileName }) => fileName);
  return build({
    entryPoints: [fileURLToPath(new URL("../packages/core/src/loader/load-chunk.ts", import.meta.url))],
    outfile: join(dist, "load-chunk.cjs"),
    bundle: true,
    platform: "node",
    define: { WAVEWORK_BUILD: JSON.stringify(bundleHash), WAVEWORK_IMPORTING_CHUNKS: JSON.stringify(importing) },
  });
}
