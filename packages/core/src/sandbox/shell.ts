import type { ExecOptions } from "@wavework/sdk";
import type { WorkspaceOptions } from "../files/workspace-options.ts";
import { findProgram } from "./programs.ts";

/** An unknown option is fatal to sh, so it is tried in a subshell. With no line break, line numbers stay right. */
const PIPEFAIL_IF_KNOWN = "if (set -o pipefail) 2>/dev/null; then set -o pipefail; fi; ";

/** The bash on the runner's PATH, if there is one. It is never one that a writer could have supplied. */
export function findBash({ env, root, hasWriter }: WorkspaceOptions): string | undefined {
  return findProgram("bash", env.PATH, hasWriter ? root : undefined);
}

/** The arguments that run a text as GitHub Actions does: with `bash -e`, or `sh -e` where there is no bash. */
export function shellArguments(
  text: string,
  bash: string | undefined,
  { errexit = true, pipefail = false }: ExecOptions,
): string[] {
  const flags = errexit ? ["-e"] : [];
  if (!bash) return ["/bin/sh", ...flags, "-c", "--", pipefail ? PIPEFAIL_IF_KNOWN + text : text, "sh"];
  if (pipefail) flags.push("-o", "pipefail");
  // Without --norc, bash reads ~/.bashrc whenever its input is a socket, as Node's own pipes are.
  return [bash, "--noprofile", "--norc", ...flags, "-c", "--", text, "bash"];
}
