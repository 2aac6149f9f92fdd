import { execFile } from "node:child_process";
import type { Repository } from "../files/repository.ts";
import type { WorkspaceOptions } from "../files/run-workspace.ts";
import { findProgram } from "../sandbox/programs.ts";

/** Runs a git command that only reads. Returns nothing if git is missing or fails. */
function git({ root, env }: WorkspaceOptions, { gitFolder }: Repository, args: string[], input = "") {
  const program = findProgram("git", env.PATH, root);
  return new Promise<Buffer | undefined>((resolve) => {
    if (!program) return resolve(undefined);
    const child = execFile(
      program,
      ["--no-replace-objects", `--git-dir=${gitFolder}`, ...args],
      { cwd: gitFolder, env: { GIT_NO_LAZY_FETCH: "1" }, encoding: "buffer", maxBuffer: Number.POSITIVE_INFINITY },
      (error, stdout) => resolve(error ? undefined : stdout),
    );
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** The digest of each of the workspace's files in the last commit, by path. */
export async function committedFiles(options: WorkspaceOptions, repository: Repository): Promise<Map<string, string>> {
  const listing = await git(options, repository, ["ls-tree", "-r", "-z", "--full-tree", `HEAD:${repository.prefix}`]);
  const files = new Map<string, string>();
  for (const [, digest = "", path = ""] of (listing?.toString() ?? "").matchAll(/ blob (\w+)\t([^\0]+)/g)) {
    files.set(path, digest);
  }
  return files;
}

/** The contents with these digests, as far as the repository still has them. */
export async function readObjects(options: WorkspaceOptions, repository: Repository, digests: string[]) {
  const output = await git(options, repository, ["cat-file", "--batch"], `${digests.join("\n")}\n`);
  const contents = new Map<string, Buffer>();
  for (let at = 0; output && at < output.length; ) {
    const start = output.indexOf("\n", at) + 1;
    const [digest = "", , size] = output.toString("latin1", at, start - 1).split(" ");
    if (size) contents.set(digest, output.subarray(start, start + Number(size)));
    at = size ? start + Number(size) + 1 : start;
  }
  return contents;
}
