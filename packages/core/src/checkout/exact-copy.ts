import { readFileSync } from "node:fs";
import { list, onDisk } from "../files/listing.ts";
import { statOf } from "../files/real-path.ts";

/** Whether `copy` holds exactly the files and folders of `original`, with their rights. No link in it is followed. */
export function isExactCopy(original: string, copy: string, path = ""): boolean {
  const [wanted, found] = [original, copy].map((root) => statOf(onDisk(root + path)));
  if (!wanted || wanted.mode !== found?.mode || wanted.nlink !== found.nlink) return false;
  if (wanted.isFile())
    return (
      wanted.size === found.size && readFileSync(onDisk(original + path)).equals(readFileSync(onDisk(copy + path)))
    );
  const [entries, others] = [list(original + path), list(copy + path)];
  if (!entries || entries.length !== others?.length) return false;
  return entries.every(({ name }) => isExactCopy(original, copy, `${path}/${name}`));
}
