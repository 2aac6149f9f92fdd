import { refuse } from "../diagnostics/diagnostic.ts";
import { findProgram } from "../sandbox/programs.ts";
import type { Env } from "../spec/secrets.ts";
import { gitIn } from "./run-git.ts";

/** The first version that can merge with no working files. */
const OLDEST = { major: 2, minor: 38 };

/** The path of git. Refuses if there is none, or if it is too old. */
export async function findGit(env: Env, root: string): Promise<string> {
  const why = "Wavework keeps a writer's changes with git";
  const fix = `install git ${OLDEST.major}.${OLDEST.minor} or later. The workspace need not be a repository`;
  const program = findProgram("git", env.PATH, root);
  const version = program && (await gitIn(program, "")(["version"]).catch(() => undefined));
  if (!program || !version) refuse(`${why}, and git is not installed`, fix);
  const [major = 0, minor = 0] = /(\d+)\.(\d+)/.exec(version.toString())?.slice(1).map(Number) ?? [];
  const isTooOld = major < OLDEST.major || (major === OLDEST.major && minor < OLDEST.minor);
  if (isTooOld) refuse(`${why}, and git ${major}.${minor} is too old`, fix);
  return program;
}
