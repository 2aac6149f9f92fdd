/** The program that bubblewrap could not start, and why, if that is what `stderr` says. */
export function bubblewrapStartError(stderr: string): { program: string; cause: string; code?: "ENOENT" } | undefined {
  const [, program, cause] = /^bwrap: execvp (.*): (.*)\n$/.exec(stderr) ?? [];
  if (!program || !cause) return undefined;
  return { program, cause, code: cause.startsWith("No such") ? "ENOENT" : undefined };
}
