import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { MEGABYTE, writeBytes } from "../files/disk.ts";
import { type FileState, inspect } from "../files/file-state.ts";
import { type IgnoreRules, rulesFor } from "../files/ignore-rules.ts";
import { paced } from "../files/pace.ts";
import { isRecords } from "../files/protected-names.ts";
import { existing } from "../files/real-path.ts";
import { findRepository, type Repository } from "../files/repository.ts";
import type { WorkspaceOptions } from "../files/run-workspace.ts";
import { walk } from "../files/walk.ts";
import { committedFiles, readObjects } from "./git-objects.ts";

/** A file as the run found it. With no `copy`, its content is withheld or is in the repository. */
export interface Found extends FileState {
  /** Its offset and length in the file of copies. */
  copy?: [number, number];
}

interface Manifest {
  rules: IgnoreRules;
  repository?: Repository;
  files: [string, Found][];
  /** The files that the rules hide and that are watched all the same, because they are committed. */
  pinned: string[];
}

export type Snapshot = Awaited<ReturnType<typeof openSnapshot>>;

/** The files as the run first found them: taken now, or read back from `folder`. */
export async function openSnapshot(options: WorkspaceOptions, folder: string) {
  const { root } = options;
  const manifestFile = join(folder, "manifest.json");
  const copiesFile = join(folder, "copies");
  const { rules, repository, files, pinned } = fs.existsSync(manifestFile)
    ? (JSON.parse(fs.readFileSync(manifestFile, "utf8")) as Manifest)
    : await take();

  async function take(): Promise<Manifest> {
    const repository = findRepository(root);
    const rules = rulesFor(root);
    const [committed, walked] = await Promise.all([
      repository && committedFiles(options, repository),
      walk(root, rules),
    ]);
    const paths = new Set([...walked.files, ...walked.links]);
    const pinned = [...(committed?.keys() ?? [])].filter(
      (path) => !paths.has(path) && !path.split("/").some(isRecords),
    );
    const files: Manifest["files"] = [];
    const pending: Buffer[] = [];
    let size = 0;
    let written = 0;
    const flush = () => {
      fs.appendFileSync(copiesFile, Buffer.concat(pending.splice(0)));
      written = size;
    };
    fs.writeFileSync(copiesFile, "", { mode: 0o600 });
    await paced([...paths, ...reachable(root, pinned)], (path) => {
      const { state, bytes } = inspect(root, path);
      if (!state) return;
      if (!bytes || committed?.get(path) === state.digest) return void files.push([path, state]);
      files.push([path, { ...state, copy: [size, bytes.length] }]);
      pending.push(bytes);
      size += bytes.length;
      if (size - written > 4 * MEGABYTE) flush();
    });
    flush();
    const manifest = { rules: { ...rules, frozen: walked.ignoreFiles }, repository, files, pinned };
    writeBytes(manifestFile, JSON.stringify(manifest), 0o600);
    return manifest;
  }

  return {
    rules,
    found: new Map(files),
    pinned: new Set(pinned),

    /** Copies a file that the rules had left out. */
    keep(path: string): Found | undefined {
      const { state, bytes } = inspect(root, path);
      if (!state || !bytes) return state;
      const offset = fs.statSync(copiesFile).size;
      fs.appendFileSync(copiesFile, bytes);
      return { ...state, copy: [offset, bytes.length] };
    },

    /** The first content of these files, by digest. */
    async contents(wanted: Found[]): Promise<Map<string, Buffer>> {
      const committed = wanted.filter(({ copy, withheld }) => !copy && !withheld).map(({ digest }) => digest);
      const contents =
        repository && committed.length > 0 ? await readObjects(options, repository, committed) : new Map();
      const descriptor = fs.openSync(copiesFile, "r");
      for (const { digest, copy } of wanted) {
        if (!copy) continue;
        const bytes = Buffer.alloc(copy[1]);
        fs.readSync(descriptor, bytes, { position: copy[0] });
        contents.set(digest, bytes);
      }
      fs.closeSync(descriptor);
      return contents;
    },
  };
}

/** Those of the paths that have no link on the way: one that has may lead out of the workspace. */
export function reachable(root: string, paths: Iterable<string>): string[] {
  return [...paths].filter((path) => {
    const folder = dirname(join(root, path));
    return existing(folder)[0] === folder;
  });
}
