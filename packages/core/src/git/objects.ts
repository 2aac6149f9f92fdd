// Reading and writing one small object. Starting a git for each would cost many times what the work does.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync } from "node:fs";
import type { Socket } from "node:net";
import { dirname, join } from "node:path";
import { deflateSync } from "node:zlib";
import { createMutex } from "../control/mutex.ts";
import { messageOf } from "../diagnostics/diagnostic.ts";
import { writeAtomically } from "../files/atomic-write.ts";
import { isDiskFull } from "../journal/disk-full.ts";
import { GitFailure, startGit } from "./run-git.ts";

export interface GitObject {
  type: string;
  content: Buffer;
}

export interface Objects {
  /** Undefined if the object is large or cannot be read. Then leave the work to a git command, which says what is wrong. */
  read(id: string): Promise<GitObject | undefined>;
  /** Returns its id. Unlike git, this writes an object that could be borrowed. */
  write(object: GitObject): Promise<string>;
}

const MOST_BYTES = 2 * 1024 * 1024;
const IDLE_MS = 1000;

/** Where a git folder has an object that is in no pack. */
export const looseFileOf = (gitFolder: string, id: string): string =>
  join(gitFolder, "objects", id.slice(0, 2), id.slice(2));

export function objectsIn(program: string, gitFolder: string): Objects {
  const inTurn = createMutex();
  let reader: ReturnType<typeof startReader> | undefined;
  let idle: NodeJS.Timeout | undefined;

  function stopReader(): void {
    reader?.stop();
    reader = undefined;
  }

  return {
    read: (id) =>
      inTurn(async () => {
        clearTimeout(idle);
        reader ??= startReader(program, gitFolder);
        const object = await reader.read(id);
        if (object) idle = setTimeout(stopReader, IDLE_MS).unref();
        else stopReader();
        return object;
      }),
    write: async (object) => writeLoose(gitFolder, object),
  };
}

/** One git that answers request after request. It is of no more use once it has returned nothing. */
function startReader(program: string, gitFolder: string) {
  const child = startGit(program, gitFolder, ["cat-file", "--batch"]);
  child.on("error", () => {}).unref();
  if (!child.pid) return { read: async () => undefined, stop() {} };
  const output = child.stdout as Socket;
  const chunks: AsyncIterator<Buffer> = output[Symbol.asyncIterator]();
  child.stdin.on("error", () => {});

  async function nextObject(): Promise<GitObject | undefined> {
    let received = Buffer.alloc(0);
    for (let next = await chunks.next(); !next.done; next = await chunks.next()) {
      received = Buffer.concat([received, next.value]);
      const start = received.indexOf("\n") + 1;
      if (!start) continue;
      const [, type = "", size] = received.toString("latin1", 0, start - 1).split(" ");
      if (!size || Number(size) > MOST_BYTES) return undefined;
      const end = start + Number(size);
      if (received.length > end) return { type, content: received.subarray(start, end) };
    }
    return undefined;
  }

  return {
    read(id: string): Promise<GitObject | undefined> {
      child.stdin.write(`${id}\n`);
      // It keeps Node alive only while an answer is due.
      output.ref();
      return nextObject().finally(() => output.unref());
    },
    stop(): void {
      child.stdin.destroy();
      output.destroy();
    },
  };
}

function writeLoose(gitFolder: string, { type, content }: GitObject): string {
  const bytes = Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]);
  const id = createHash("sha1").update(bytes).digest("hex");
  const file = looseFileOf(gitFolder, id);
  if (existsSync(file)) return id;
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeAtomically(file, deflateSync(bytes, { level: 1 }), 0o444);
  } catch (error) {
    const isFull = isDiskFull(error);
    throw new GitFailure(["hash-object"], isFull ? "the disk is full" : messageOf(error), { isDiskFull: isFull });
  }
  return id;
}
