// The patches of many pairs of trees, from one run of git.
import { Writable } from "node:stream";
import type { Store } from "./store.ts";
import { whyNeverQuoted } from "./unquoted.ts";

/** Git prints each pair before its patch. No line of a patch can look like one. */
const PAIR_LINE = /(?<=^|\n)([0-9a-f]{40} [0-9a-f]{40})\n/;

/**
 * A pair is two trees' ids with a space between them. Once the patches come to `mostBytes`, or git finds
 * that an old file is gone, the rest are left out.
 */
export async function patchesOfPairs(store: Store, pairs: string[], mostBytes: number): Promise<Map<string, string>> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  const output = new Writable({
    write(chunk: Buffer, _, done) {
      bytes += chunk.length;
      if (bytes <= mostBytes) chunks.push(chunk);
      done();
    },
  });
  const input = pairs.map((pair) => `${pair}\n`).join("");
  const args = ["-c", "core.bigFileThreshold=1m", "diff-tree", "--stdin", "-r", "-p", "-M"];
  const hasFailed = await store.git(args, { input, output }).then(
    () => false,
    () => true,
  );
  const [, ...fields] = Buffer.concat(chunks).toString().split(PAIR_LINE);
  // The last patch may have been cut short.
  if (hasFailed || bytes > mostBytes) fields.splice(-2);
  const patches = new Map<string, string>();
  for (let at = 0; at < fields.length; at += 2) patches.set(fields[at] ?? "", withoutUnquoted(fields[at + 1] ?? ""));
  return patches;
}

/** As in a review, files of secrets and lock files are named and not quoted. */
function withoutUnquoted(patch: string): string {
  const parts = patch.split(/(?<=\n)(?=diff --git )/).map((part) => {
    const [header = ""] = part.split("\n", 1);
    const why = header.split(/[ /"]/).map(whyNeverQuoted).find(Boolean);
    return why ? `${header}\n# It is not quoted: ${why}.\n` : part;
  });
  return parts.join("");
}
