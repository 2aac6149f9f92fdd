// The spec's `setup` command, in one checkout.
import type { ExecResult } from "@wavework/sdk";
import { isUnder, memberAbove } from "../files/path-set.ts";
import { gist } from "../text/quote.ts";
import { signatureIn } from "./disk-walk.ts";
import type { Holding } from "./holding.ts";
import { changedSince, type Leftovers, leftoversIn } from "./leftovers.ts";
import { packageFolderOf } from "./tool-folders.ts";

/** Takes note of what `setup` has done since `before`, so that none of it lands. */
export async function noteSetUp(holding: Holding, before: Leftovers): Promise<void> {
  const { files } = holding.folder.placement;
  const { packageFolders, others } = holding.setUp;
  const after = await leftoversIn(holding);
  const roots = new Set(after.roots);
  const { written, removed } = await changedSince(holding, before, after);
  for (const path of [...written, ...removed]) {
    if (isUnder(packageFolders, path)) continue;
    const folder = packageFolderOf(files, memberAbove(roots, path) ?? path, path);
    if (folder) packageFolders.add(folder);
    else others.set(path, signatureIn(files, path));
  }
}

export function whySetupFailed({ workshop: { options } }: Holding, { code, stdout, stderr }: ExecResult): string {
  const said = gist((stderr.trim() || stdout).slice(-1000), 1000);
  const advice =
    options.sandbox && !options.sandbox.network
      ? ". It runs in the sandbox, so if it downloads anything, set `sandbox: { network: true }`"
      : "";
  return `the spec's setup failed with exit code ${code}${said && `: ${said}`}${advice}`;
}
