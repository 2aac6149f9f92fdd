// Writes esbuild's chunks as CommonJS, which can be loaded from a code cache. esbuild only splits ES modules.
import { hash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, transform } from "esbuild";

const REQUIRE = 'process.getBuiltinModule("node:module").createRequire(import.meta.url)';
const FILE_URL = 'var $fileUrl = require("node:url").pathToFileURL(__filename).href;';

/** Each entry point becomes a small module that loads its chunk. The CLI's is CommonJS, which starts sooner. */
export async function writeChunks({ outputFiles, metafile }, dist, entries) {
  const chunks = await Promise.all(outputFiles.map(async ({ path, text }) => ({ path, code: await toCommonJs(text) })));
  for (const { path, code } of chunks) writeFileSync(path, code);
  await buildLoader(chunks, dist);
  for (const [path, { exports }] of Object.entries(metafile.outputs)) {
    const name = basename(path, ".cjs");
    if (!entries.includes(name)) continue;
    const loading = `("./load-chunk.cjs").load("./${name}.cjs");\n`;
    if (exports.length)
      writeFileSync(join(dist, `${name}.mjs`), `export const { ${exports.join(", ")} } = ${REQUIRE}${loading}`);
    else writeFileSync(join(dist, `${name}.js`), `#!/usr/bin/env node\nrequire${loading}`, { mode: 0o755 });
  }
}

function buildLoader(chunks, dist) {
  const bundleHash = hash("sha256", chunks.map(({ code }) => code).join());
  const importing = chunks.filter(({ code }) => code.includes("import(")).map(({ path }) => basename(path));
  return build({
    entryPoints: [fileURLToPath(new URL("../packages/core/src/loader/load-chunk.ts", import.meta.url))],
    outfile: join(dist, "load-chunk.cjs"),
    bundle: true,
    platform: "node",
    define: { WAVEWORK_BUILD: JSON.stringify(bundleHash), WAVEWORK_IMPORTING_CHUNKS: JSON.stringify(importing) },
  });
}

/** Each export would otherwise get two getters. Only a lazily run module, which has `__esm`, sets one later. */
function withPlainExports(text) {
  const [statement, list] = /^export \{([^}]*)\};$/m.exec(text) ?? [];
  if (!statement) return text;
  const fields = list.replace(/([\w$]+) as ([\w$]+)/g, "$2: $1");
  return `${text.replace(statement, "")}\nmodule.exports = {${fields}};\n`;
}

async function toCommonJs(text) {
  const lazy = text.replace(/\bimport\(("(?:\.\/|node:)[^"]+")\)/g, "Promise.resolve().then(() => require($1))");
  const { code } = await transform(text.includes("__esm(") ? lazy : withPlainExports(lazy), {
    format: "cjs",
    platform: "node",
    define: { "import.meta.url": "$fileUrl" },
    banner: `"use strict";${text.includes("import.meta.url") ? FILE_URL : ""}`,
    // Names are kept and lines are short, so that a stack trace can be read.
    minifyWhitespace: true,
    lineLimit: 200,
    logLevel: "error",
  });
  return code;
}
