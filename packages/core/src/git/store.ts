// A run's private git folder. It borrows the objects of the user's repository, and never writes there.
import { existsSync, mkdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { writeAtomically } from "../files/atomic-write.ts";
import { textAt } from "../files/disk.ts";
import { findRepository, type Repository } from "../files/repository.ts";
import type { Env } from "../spec/secrets.ts";
import { findGit } from "./find-git.ts";
import { type Objects, objectsIn } from "./objects.ts";
import { type Git, gitIn } from "./run-git.ts";

export interface Store {
  git: Git;
  objects: Objects;
  /** The path of git. */
  program: string;
  folder: string;
  /** The repository that holds the workspace, if one does. */
  repository?: Repository;
  /** The borrowed objects that have been copied into the folder. */
  copied: Set<string>;
  /** What `diff-tree` has said of each pair of trees that differ little. */
  diffs: Map<string, string>;
  /** The user's environment. */
  env: Env;
}

const CONFIG = `[core]
\trepositoryformatversion = 0
\tcompression = 1
\tquotePath = false
\tprotectNTFS = false
[merge]
\tdirectoryRenames = false
[diff]
\trenameLimit = 2000
`;

/** This overrides every `.gitattributes`, so that bytes go in and come out exactly. */
export const ATTRIBUTES = "* -text -filter -ident -working-tree-encoding !eol !merge\n";

export const usesSha256 = ({ commonFolder }: Repository): boolean =>
  /^\s*objectformat\s*=\s*sha256/im.test(textAt(join(commonFolder, "config")));

/** Makes the folder if need be. Its settings are put right each time, since it may have come from elsewhere. */
export async function openStore(root: string, runFolder: string, env: Env): Promise<Store> {
  const program = await findGit(env, root);
  const folder = resolve(runFolder, "git");
  const repository = findRepository(root);
  const borrowed = repository && !usesSha256(repository) ? `${join(repository.commonFolder, "objects")}\n` : "";
  const files = {
    HEAD: "ref: refs/heads/none\n",
    config: CONFIG,
    "info/attributes": ATTRIBUTES,
    "objects/info/alternates": borrowed,
  };
  mkdirSync(join(folder, "refs"), { recursive: true, mode: 0o700 });
  for (const [name, text] of Object.entries(files)) {
    const file = join(folder, name);
    if (existsSync(file) && textAt(file) === text) continue;
    mkdirSync(dirname(file), { recursive: true });
    writeAtomically(file, text);
  }
  const [git, objects] = [gitIn(program, folder), objectsIn(program, folder)];
  return { git, objects, program, folder, repository, copied: new Set(), diffs: new Map(), env };
}

/** Runs git on the user's repository. Only for commands that read objects and references. */
export const usersGit = ({ program }: Store, { gitFolder }: Repository): Git => gitIn(program, gitFolder);
