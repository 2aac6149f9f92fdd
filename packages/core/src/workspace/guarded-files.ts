import { isUtf8 } from "node:buffer";
import { basename, relative } from "node:path";
import { digestOf, explained, readBytes, textAt, writeBytes } from "../files/disk.ts";
import { checkReadable, checkSavable, checkWritable, type Location, locate, withOwnCode } from "../files/locate.ts";
import { configKeyOf, isManifest } from "../files/protected-names.ts";
import { statOf } from "../files/real-path.ts";
import { keepReplaced } from "../files/replaced.ts";
import type { Visitor, WorkspaceOptions } from "../files/run-workspace.ts";
import { createRedactor, MARKER, putsMarkerForSecret } from "../secrets/redactor.ts";
import type { Changes } from "./changes.ts";

export type GuardedFiles = ReturnType<typeof guardFiles>;

/** Every operation is synchronous from its first look to its last write, so no two can interleave. */
export function guardFiles(
  { root, env, redactor = createRedactor(env), folder, ...options }: WorkspaceOptions,
  changes?: Changes,
) {
  const sources = () => withOwnCode(options.sources);

  function at<T>(path: string, work: (location: Location) => T): T {
    return explained(path, () => work(locate(root, path)));
  }

  function checkWriter(visitor: Visitor, location: Location): void {
    if (!visitor.writer) throw new Error(`task ${visitor.task} may not change files`);
    checkWritable(location, sources());
  }

  function checkCurrent(visitor: Visitor, { path, asked }: Location, digest: string): void {
    const seen = visitor.seen.get(path);
    if (seen === digest) return;
    if (seen === undefined) throw new Error(`${asked} already exists: read it before you replace it`);
    const author = changes?.authorOf(path, digest);
    const who = author === undefined ? "a command" : author === null ? "a task's `save`" : `task ${author}`;
    const what = author === visitor.task ? `${asked} has changed` : `${who} changed ${asked}`;
    throw new Error(`${what} since you read it: read it again, and keep those changes`);
  }

  /** Returns the new content's digest. */
  function replace(visitor: Visitor, location: Location, before: string, after: string): string {
    const { path, asked, real } = location;
    if ([path, asked].some((name) => isManifest(basename(name))) && configKeyOf(before) !== configKeyOf(after)) {
      throw new Error(`${asked} must stay valid JSON with its "wavework" key as it is: that key is Wavework's config`);
    }
    if (putsMarkerForSecret(redactor, before, after)) {
      throw new Error(`${asked} holds a secret that was shown to you as ${MARKER}: edit around it, and leave it be`);
    }
    const bytes = Buffer.from(after);
    recorded(visitor.task, location, bytes, () => writeBytes(real, bytes));
    return digestOf(bytes);
  }

  function recorded(task: string | null, { path }: Location, bytes: Buffer, write: () => void): void {
    if (changes) changes.record(task, path, digestOf(bytes), write);
    else write();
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

    read: (visitor: Visitor, path: string): string =>
      at(path, (location) => {
        checkReadable(location);
        const bytes = readBytes(location.real, path);
        const text = textOf(bytes, path);
        if (visitor.writer) visitor.seen.set(location.path, digestOf(bytes));
        return text;
      }),

    write: (visitor: Visitor, path: string, content: string): void =>
      at(path, (location) => {
        checkWriter(visitor, location);
        checkNamesFile(path);
        const old = statOf(location.real) && readBytes(location.real, path);
        const before = old ? textOf(old, path) : "";
        if (old) checkCurrent(visitor, location, digestOf(old));
        visitor.seen.set(location.path, replace(visitor, location, before, content));
      }),

    update: (visitor: Visitor, path: string, change: (content: string) => string): void =>
      at(path, (location) => {
        checkWriter(visitor, location);
        const old = readBytes(location.real, path);
        const before = textOf(old, path);
        const digest = replace(visitor, location, before, change(before));
        // If the visitor's copy was out of date before this edit, it stays so, and must be read again before a write.
        if (visitor.seen.get(location.path) === digestOf(old)) visitor.seen.set(location.path, digest);
      }),

    save: (path: string, content: string): { kept?: string } =>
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
        recorded(null, location, bytes, () => writeBytes(location.real, bytes));
        return { kept: kept && relative(root, kept) };
      }),
  };
}

function checkNamesFile(path: string): void {
  if (path === "" || path.endsWith("/")) throw new Error(`"${path}" names no file`);
}

function textOf(bytes: Buffer, name: string): string {
  if (/^(fffe|feff)/.test(bytes.toString("hex", 0, 2))) throw new Error(`${name} is UTF-16 text, not UTF-8`);
  if (bytes.includes(0)) throw new Error(`${name} is a binary file, not text`);
  if (!isUtf8(bytes)) throw new Error(`${name} is not UTF-8: it is binary, or text in another encoding`);
  return bytes.toString();
}
