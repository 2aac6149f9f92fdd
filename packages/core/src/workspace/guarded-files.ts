import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { basename, relative } from "node:path";
import { digestOf, explained, MAX_FILE_BYTES, readBytes, textAt, writeBytes } from "../files/disk.ts";
import { checkReadable, checkSavable, checkWritable, type Location, locate, withOwnCode } from "../files/locate.ts";
import { configKeyOf, isManifest } from "../files/protected-names.ts";
import { statOf } from "../files/real-path.ts";
import { keepReplaced } from "../files/replaced.ts";
import type { Visitor, WorkspaceOptions } from "../files/workspace-options.ts";
import { createRedactor, MARKER, putsMarkerForSecret } from "../secrets/redactor.ts";

export type GuardedFiles = ReturnType<typeof guardFiles>;

/** What a `save` did. */
export interface Saved {
  /** The file's real path in the workspace. */
  file: string;
  /** Git's ids for the content that it now has, and for what it had, if it was there. */
  after: string;
  before?: string;
  /** Where what it had is kept, relative to the workspace, unless that was nothing or the same. */
  kept?: string;
}

/** Every operation is synchronous from its first look to its last write, so no two can interleave. */
export function guardFiles({ root, env, redactor = createRedactor(env), folder, ...options }: WorkspaceOptions) {
  const sources = () => withOwnCode(options.sources);

  function at<T>(path: string, work: (location: Location) => T): T {
    return explained(path, () => work(locate(root, path, options.hidden)));
  }

  function checkWriter(visitor: Visitor, location: Location): void {
    if (!visitor.writer)
      throw new Error(
        `task ${visitor.task} may not change files: that takes a tool that writes, or a type with \`writes: true\``,
      );
    checkWritable(location, sources());
  }

  function checkCurrent(visitor: Visitor, { path, asked }: Location, digest: string): void {
    const seen = visitor.seen.get(path);
    if (seen === digest) return;
    if (seen === undefined) throw new Error(`${asked} already exists: read it before you replace it`);
    throw new Error(`${asked} has changed since you read it: read it again, and keep those changes`);
  }

  /** Returns the new content's digest. */
  function replace(location: Location, before: string, after: string): string {
    const { path, asked, real } = location;
    if ([path, asked].some((name) => isManifest(basename(name))) && configKeyOf(before) !== configKeyOf(after)) {
      throw new Error(`${asked} must stay valid JSON with its "wavework" key as it is: that key is Wavework's config`);
    }
    if (putsMarkerForSecret(redactor, before, after)) {
      throw new Error(`${asked} holds a secret that was shown to you as ${MARKER}: edit around it, and leave it be`);
    }
    const bytes = Buffer.from(after);
    writeBytes(real, bytes);
    return digestOf(bytes);
  }

  return {
    exists: (path: string): boolean => at(path, ({ real }) => statOf(real) !== undefined),

    allows(visitor: Visitor, path: string, access: "read" | "write"): boolean {
      try {
        at(path, (location) => (access === "read" ? checkReadable(location) : checkWriter(visitor, location)));
        return true;
      } catch {
        return false;
      }
    },

    placeOf: (path: string): string =>
      at(path, (location) => {
        checkReadable(location);
        if (statOf(location.real)?.isFile() === false) throw new Error(`${path} is a folder or device, not a file`);
        return location.real;
      }),

    read: (visitor: Visitor, path: string): string =>
      at(path, (location) => {
        checkReadable(location);
        const bytes = readBytes(location.real, path);
        const text = textOf(bytes, path);
        if (visitor.writer) visitor.seen.set(location.path, digestOf(bytes));
        return text;
      }),

    readBytes: (path: string): Buffer =>
      at(path, (location) => {
        checkReadable(location);
        return readBytes(location.real, path, MAX_FILE_BYTES);
      }),

    write: (visitor: Visitor, path: string, content: string): void =>
      at(path, (location) => {
        checkWriter(visitor, location);
        checkNamesFile(path);
        const old = statOf(location.real) && readBytes(location.real, path);
        const before = old ? textOf(old, path) : "";
        if (old && before !== content) checkCurrent(visitor, location, digestOf(old));
        visitor.seen.set(location.path, replace(location, before, content));
      }),

    update: (visitor: Visitor, path: string, change: (content: string) => string): void =>
      at(path, (location) => {
        checkWriter(visitor, location);
        const old = readBytes(location.real, path);
        const before = textOf(old, path);
        const digest = replace(location, before, change(before));
        // If the visitor's copy was out of date before this edit, it stays so, and must be read again before a write.
        if (visitor.seen.get(location.path) === digestOf(old)) visitor.seen.set(location.path, digest);
      }),

    save: (path: string, content: string): Saved =>
      at(path, (location) => {
        checkSavable(location, sources());
        checkNamesFile(path);
        if (statOf(location.real)?.isFile() === false) throw new Error(`${path} is a folder or device, not a file`);
        if (!folder) throw new Error("nothing can be saved here");
        if (content.includes(MARKER) && putsMarkerForSecret(redactor, textAt(location.real), content)) {
          throw new Error(
            `${path} holds a secret, and it would be replaced by ${MARKER}, which models see in its place`,
          );
        }
        const bytes = Buffer.from(content);
        const kept = keepReplaced(location, bytes, folder);
        const before = statOf(location.real) && digestOf(readFileSync(location.real));
        writeBytes(location.real, bytes);
        return { file: location.path, before, after: digestOf(bytes), kept: kept && relative(root, kept) };
      }),
  };
}

function checkNamesFile(path: string): void {
  if (path === "" || path.endsWith("/")) throw new Error(`"${path}" names no file`);
}

export function textOf(bytes: Buffer, name: string): string {
  if (/^(fffe|feff)/.test(bytes.toString("hex", 0, 2))) throw new Error(`${name} is UTF-16 text, not UTF-8`);
  if (bytes.includes(0)) throw new Error(`${name} is a binary file, not text`);
  if (!isUtf8(bytes)) throw new Error(`${name} is not UTF-8: it is binary, or text in another encoding`);
  return bytes.toString();
}
