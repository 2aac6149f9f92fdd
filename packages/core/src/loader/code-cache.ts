// Keeps what V8 has compiled for each chunk, in a file of its own: a checksum, and then the code.
import { readFileSync, writeFileSync } from "node:fs";
import { sep } from "node:path";
import type { Script } from "node:vm";
import { crc32 } from "node:zlib";
import { openCacheFolder, removeOldFolders } from "./cache-folder.ts";

export interface CodeCache {
  /** Calls `make` with the code that was kept for exactly this source, if there is any. */
  compile(name: string, source: string, make: (code?: Buffer) => Script): Script;
  /** Keeps what has been compiled so far, if any chunk was missing. Never throws. */
  save(): void;
}

interface Chunk {
  file: string;
  sourceHash: number;
  script: Script;
  keptBytes: number;
}

const CHECKSUM_BYTES = 4;

/** The cache of one installation on this Node, or nothing if there is no safe place for it. */
export function openCodeCache(installation: string): CodeCache | undefined {
  const folder = openCacheFolder(`${process.version}-${process.arch}-${crc32(installation).toString(16)}`);
  if (!folder) return undefined;
  const chunks: Chunk[] = [];
  let missed = false;

  return {
    compile(name, source, make) {
      const file = folder + sep + name;
      const sourceHash = crc32(source);
      const code = readEntry(file, sourceHash);
      const script = make(code);
      const keptBytes = code && !script.cachedDataRejected ? code.length : 0;
      missed ||= keptBytes === 0;
      chunks.push({ file, sourceHash, script, keptBytes });
      return script;
    },
    save() {
      if (!missed) return;
      try {
        removeOldFolders(folder);
        // A command that needed a new chunk has also called new functions in the others.
        for (const chunk of chunks) writeEntry(chunk);
      } catch {
        // The disk is full or read-only, or the folder has gone. The next run compiles again.
      }
    },
  };
}

/**
 * V8 checks only the length of the source, and may crash on damaged code, so the checksum covers both. An entry that
 * another process is writing fails it too, which is why no lock is needed.
 */
function readEntry(file: string, sourceHash: number): Buffer | undefined {
  try {
    const entry = readFileSync(file);
    const code = entry.subarray(CHECKSUM_BYTES);
    return entry.readUInt32LE() === crc32(code, sourceHash) ? code : undefined;
  } catch {
    return undefined;
  }
}

function writeEntry(chunk: Chunk): void {
  const code = chunk.script.createCachedData();
  // In a long run V8 drops code that it has not used lately, so the newer entry may be the poorer one.
  if (code.length <= chunk.keptBytes) return;
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(code, chunk.sourceHash));
  writeFileSync(chunk.file, Buffer.concat([checksum, code]), { mode: 0o600 });
  chunk.keptBytes = code.length;
}
