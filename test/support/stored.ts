import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The text of every file that a project's runs and batches have stored, less the copies that `save` keeps. */
export const storedText = ({ path }) =>
  readdirSync(path(".wavework"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.parentPath.includes("/replaced"))
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"))
    .join("\n");
