import { isUtf8 } from "node:buffer";
import { type Dirent, readdirSync } from "node:fs";

export type Entry = Pick<Dirent, "name" | "isDirectory" | "isFile" | "isSymbolicLink">;

// A name need not be UTF-8. Each high byte of such a name is kept as a lone surrogate, so no file goes unseen.
const RAW_BYTE = /([\udc80-\udcff])/u;
const RAW_BASE = 0xdc00;

export const bytesOfPath = (path: string): Buffer =>
  Buffer.concat(
    path.split(RAW_BYTE).map((part, at) => (at % 2 ? Buffer.of(part.charCodeAt(0) - RAW_BASE) : Buffer.from(part))),
  );

/** A listed path as the file system takes it. */
export const onDisk = (path: string): string | Buffer => (RAW_BYTE.test(path) ? bytesOfPath(path) : path);

/** A folder's entries. Undefined if it cannot be listed. */
export function list(folder: string): Entry[] | undefined {
  try {
    const entries = readdirSync(onDisk(folder), { withFileTypes: true });
    if (!entries.some(({ name }) => name.includes("\ufffd"))) return entries;
    return readdirSync(onDisk(folder), { withFileTypes: true, encoding: "buffer" }).map((entry) =>
      Object.assign(entry, { name: nameOf(entry.name) }),
    );
  } catch {
    return undefined;
  }
}

export const nameOf = (bytes: Buffer): string =>
  isUtf8(bytes) ? bytes.toString() : String.fromCharCode(...[...bytes].map((b) => (b < 0x80 ? b : RAW_BASE + b)));
