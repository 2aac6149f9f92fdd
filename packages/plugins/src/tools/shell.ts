import { defineTool } from "@wavework/sdk";
import { headAndTail, PAGE_CHARS } from "./bounds.ts";

const LIMIT_MINUTES = 5;

export const shell = defineTool({
  description:
    "Runs a command with bash (sh, if the machine has no bash) in the workspace, and gives its exit code and output. " +
    "As at a prompt, a failure doesn't stop later commands, and the exit code is the last one's. Use it to " +
    "build and test, and to move or delete files; the file tools are better for reading, searching and editing. " +
    "Each call starts afresh: cd, variables, /tmp and background processes don't carry over, and there is no " +
    `terminal or input. A command is stopped after ${LIMIT_MINUTES} minutes, and the middle of long output is left ` +
    "out. Expect a sandbox with no network, in which only the workspace is writable. The workspace may not be a " +
    "git repository; if it is, git works on a private copy of it, with no remotes.",
  input: {
    type: "object",
    properties: { command: { type: "string", minLength: 1 } },
    required: ["command"],
    additionalProperties: false,
  },
  uses: ["commands"],
  writesThroughContext: true,
  async run({ command }, { exec }) {
    // Models write for a prompt: `grep x a; cat b` and `npm test; echo $?` rely on going on after a failure.
    const options = { errexit: false, timeoutMs: LIMIT_MINUTES * 60_000 };
    const { code, stdout, stderr, killed } = await exec(command, options);
    const why = killed === "timeout" ? `it ran for over ${LIMIT_MINUTES} minutes` : "it printed too much";
    const share = (other: string) => PAGE_CHARS - Math.min(other.length, PAGE_CHARS / 2);
    return [
      `Exit code ${code}${killed ? ` (stopped: ${why})` : ""}`,
      headAndTail(stdout.trimEnd(), share(stderr)),
      stderr.trim() && `[standard error]\n${headAndTail(stderr.trimEnd(), share(stdout))}`,
    ]
      .filter(Boolean)
      .join("\n");
  },
});
