import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { statOf } from "./real-path.ts";

/**
 * Replaces a file in one step, so that a reader or a crash never meets half of it. Its folder must exist.
 * An old file's mode and owner are kept, and `mode` is for a new file.
 */
export function writeAtomically(file: string, content: string | Buffer, mode = 0o666): void {
  const draft = join(dirname(file), `.wavework-${randomUUID()}.tmp`);
  const old = statOf(file);
  const descriptor = fs.openSync(draft, "wx", old ? 0o600 : mode);
  try {
    fs.writeFileSync(descriptor, content);
    if (old && process.getuid?.() === 0) fs.fchownSync(descriptor, old.uid, old.gid);
    if (old) fs.fchmodSync(descriptor, old.isFile() ? old.mode : 0o644);
    fs.renameSync(draft, file);
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw error;
  } finally {
    fs.closeSync(descriptor);
  }
}
