import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, posix } from "node:path";
import { promisify } from "node:util";

const SPECIFIER = /(\bfrom |\bimport\(|^import )"([^"]+)"/gm;
const SDK = "sdk/src/index.d.ts";
/** So that the declarations stand with neither Node's types nor the DOM's. */
const GLOBALS = "declare global {\n    interface AbortSignal {\n        readonly aborted: boolean;\n    }\n}\n";

/** Writes to `outdir` the declarations that the entry points reach. They import only one another. */
export async function buildTypes(root, entryPoints, outdir) {
  const emitted = mkdtempSync(join(tmpdir(), "wavework-types-"));
  try {
    const tsc = join(createRequire(import.meta.url).resolve("typescript/package.json"), "../bin/tsc");
    const flags = "--noCheck --noEmit false --declaration --emitDeclarationOnly --rootDir packages".split(" ");
    await promisify(execFile)(process.execPath, [tsc, ...flags, "--outDir", emitted], { cwd: root }).catch((error) => {
      throw new Error(`tsc could not write the declarations:\n${error.stdout}${error.stderr}`);
    });

    const reached = new Set(entryPoints.map((path) => posix.relative("packages", path).replace(/\.ts$/, ".d.ts")));
    for (const file of reached) {
      const text = readFileSync(join(emitted, file), "utf8").replace(SPECIFIER, (_, keyword, specifier) => {
        const target = declarationOf(specifier, file);
        reached.add(target);
        return `${keyword}"./${posix.relative(posix.dirname(file), target).replace(/\.d\.ts$/, ".js")}"`;
      });
      mkdirSync(dirname(join(outdir, file)), { recursive: true });
      writeFileSync(join(outdir, file), file === SDK ? text + GLOBALS : text);
    }
    writeFileSync(join(outdir, "package.json"), '{ "type": "module" }\n');
  } finally {
    rmSync(emitted, { recursive: true, force: true });
  }
}

function declarationOf(specifier, file) {
  if (specifier === "@wavework/sdk") return SDK;
  if (specifier.startsWith(".")) return posix.join(posix.dirname(file), specifier).replace(/\.ts$/, ".d.ts");
  throw new Error(`The public types reach ${file}, which imports ${specifier}. Users would not have it installed.`);
}
