import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The licence of every library that has code in the bundle, from esbuild's metafile. */
export function licenceNotices(root, metafile) {
  const inputs = Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs));
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const notices = [...folders].map((folder) => {
    const read = (name) => readFileSync(join(root, folder, name), "utf8").trim();
    const { name, version, license } = JSON.parse(read("package.json"));
    const files = readdirSync(join(root, folder)).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
    return [`${name} ${version} (${license})`, ...files.map(read)].join("\n\n");
  });
  const heading = "Wavework's bundle includes these libraries.";
  return `${[heading, ...new Set(notices.sort())].join(`\n\n${"=".repeat(80)}\n`)}\n`;
}
