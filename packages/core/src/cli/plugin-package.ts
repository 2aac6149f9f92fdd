import { execSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf, refuse } from "../diagnostics/diagnostic.ts";

const TOOLING = ["@types/node", "typescript", "vitest"];

/** What a starter plugin in `folder` needs for its type check and its test. `home` is this Wavework's package. */
export function pluginPackage(home: string, folder: string): { files: Map<string, Buffer>; commands: string[] } {
  const {
    scripts: _,
    workspaces: __,
    devDependencies,
    ...manifest
  } = JSON.parse(readFileSync(join(home, "package.json"), "utf8"));
  const wanted: Record<string, string> = Object.fromEntries(TOOLING.map((name) => [name, devDependencies[name]]));
  const files = new Map<string, Buffer>();
  const hasPackage = existsSync(join(folder, "package.json"));
  if (!hasPackage || !existsSync(join(folder, "node_modules/wavework"))) {
    const tarball = `wavework-${manifest.version}.tgz`;
    files.set(tarball, pack(home, { ...manifest, devDependencies }, tarball));
    wanted.wavework = `file:${tarball}`;
  }
  const own = {
    name: "wavework-plugin-critic",
    version: "0.1.0",
    type: "module",
    exports: "./plugin.ts",
    files: ["plugin.ts"],
    scripts: { test: "tsc && vitest run" },
    devDependencies: wanted,
  };
  files.set("package.json", Buffer.from(`${JSON.stringify(own, null, 2)}\n`));
  if (!hasPackage) return { files, commands: ["npm install", "npm test"] };
  const added = Object.entries(wanted).map(([name, range]) => `"${name}@${range}"`);
  return { files, commands: [`npm install --save-dev ${added.join(" ")}`, "npx tsc", "npx vitest run plugin.test.ts"] };
}

/** Wavework is on no registry, and npx's copy may vanish, so the plugin gets a tarball of the one that is running. */
function pack(home: string, manifest: object, tarball: string): Buffer {
  const copy = mkdtempSync(join(tmpdir(), "wavework-pack-"));
  try {
    for (const name of ["dist", "LICENSE"]) cpSync(join(home, name), join(copy, name), { recursive: true });
    writeFileSync(join(copy, "package.json"), JSON.stringify(manifest, null, 2));
    execSync("npm pack --silent", { cwd: copy, stdio: "pipe" });
    return readFileSync(join(copy, tarball));
  } catch (error) {
    return refuse(`cannot pack Wavework for the plugin to install: ${messageOf(error)}`, "put npm on the PATH");
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}
