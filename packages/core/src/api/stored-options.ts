// A run or batch stores some of its options, so that a resume needs none.
import { isAbsolute, relative, resolve } from "node:path";
import type { StoredOptions } from "@wavework/sdk";
import { refuse } from "../diagnostics/diagnostic.ts";
import { overridesIn } from "../run/overrides.ts";
import { loadReplies, type Replies } from "../spec/replies.ts";
import type { ResumeOptions } from "./options.ts";

/** Stored in place of a path, for replies that came from a program rather than a file. */
const IN_MEMORY = "(given by a program)";

/** A path inside the workspace is stored relative to it, so that the two can move together. */
export function portablePath(root: string, path: string): string {
  const inside = relative(root, resolve(path));
  return inside.startsWith("..") || isAbsolute(inside) ? resolve(path) : inside;
}

export function toStoredOptions(root: string, options: ResumeOptions): StoredOptions {
  const { sandbox, replies } = options;
  return {
    ...overridesIn(options),
    sandbox: sandbox === false ? false : undefined,
    replies: typeof replies === "string" ? portablePath(root, replies) : replies && IN_MEMORY,
  };
}

/** A resumed run keeps the flags that it was started with, unless it is given others. */
export function withStoredOptions<Given extends ResumeOptions>(
  root: string,
  { replies, ...stored }: StoredOptions,
  given: Given,
): Given {
  if (replies === IN_MEMORY && !given.replies) refuse("this run was answered by scripted replies", "give them again");
  if (replies && !given.replies && (given.model || given.provider)) {
    refuse("this run was answered by scripted replies, and a model's cannot be mixed with them", "start a new run");
  }
  // The CLI gives `sandbox: true` whenever --no-sandbox is absent, so that is no choice of the user's.
  const chosen = Object.entries(given).filter(([name, value]) => value !== undefined && !(name === "sandbox" && value));
  return { ...stored, replies: replies && resolve(root, replies), ...Object.fromEntries(chosen) } as Given;
}

/** Returns the scripted replies that the options give or name, if any. */
export async function repliesOf({ replies }: ResumeOptions): Promise<Replies | undefined> {
  return typeof replies === "string" ? loadReplies(replies) : replies;
}
