// The ignored files are copied into the checkout, or cloned where the file system can. They serve task after task.
import { mkdirSync, rmdirSync, rmSync } from "node:fs";
import { list, onDisk } from "../files/listing.ts";
import { paced } from "../files/pace.ts";
import { contentsOf, hasClearWay, signatureIn } from "./disk-walk.ts";
import { copyFile, mirror } from "./mirror.ts";
import type { Underlay } from "./underlay.ts";

export function copiesIn(files: string): Underlay {
  /** The signature of each file as it was provided. */
  const provided = new Map<string, string | undefined>();
  const isUntouched = (path: string) => provided.has(path) && provided.get(path) === signatureIn(files, path);
  const remove = (path: string) => rmSync(onDisk(`${files}/${path}`), { recursive: true, force: true });

  return {
    isInFolder: true,
    async provide(outside) {
      const rootsHeld = () => contentsOf(files, outside.roots.keys(), { whole: true });
      const before = new Set((await rootsHeld()).files);
      await mirror(outside, files, copyFile);
      await paced((await rootsHeld()).files, (path) => {
        if (!before.has(path) || provided.has(path)) provided.set(path, signatureIn(files, path));
      });
    },
    isUntouched,
    async listMissing() {
      const missing: string[] = [];
      await paced(provided.keys(), (path) => signatureIn(files, path) ?? missing.push(path));
      return missing;
    },
    async remove(paths) {
      for (const path of paths) if (hasClearWay(files, path)) remove(path);
    },
    makeFolder: async (path) => void mkdirSync(`${files}/${path}`, { recursive: true }),
    async clear(paths) {
      const contents = await contentsOf(files, paths, { whole: true });
      const kept = new Set<string>();
      await paced(contents.files, (path) => (isUntouched(path) ? kept.add(path) : remove(path)));
      for (const path of provided.keys()) if (!kept.has(path)) provided.delete(path);
      await paced(contents.folders.reverse(), (path) => {
        if (list(`${files}/${path}`)?.length === 0) rmdirSync(onDisk(`${files}/${path}`));
      });
      return true;
    },
  };
}
