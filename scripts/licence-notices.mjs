import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The licence of every library that one of these files belongs to. */
export function licenceNotices(sources) {
  const folders = new Set(sources.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const notices = [...folders].map((folder) => {
    const read = (name) => readFileSync(join(folder, name), "utf8").trim();
    const { name, version, license } = JSON.parse(read("package.json"));
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
    return [`${name} ${version} (${license})`, ...files.map(read)].join("\n\n");
  });
  const heading = "Wavework's bundle includes these libraries.";
  return `${[heading, ...new Set(notices.sort())].join(`\n\n${"=".repeat(80)}\n`)}\n`;
}
