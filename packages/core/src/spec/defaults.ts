// The only built-in subagent types and tools that the core names. Everywhere else it goes by their traits.

/** The subagent type for each use, when a spec names none. */
export const DEFAULT_TYPE = {
  task: "agent",
  /** For a task's `run`. A spec cannot name it. */
  command: "command",
  review: "reviewer",
  /** For an agent file that only reads. */
  reader: "researcher",
  /** For an agent file that lists no tools. */
  generalist: "fork",
} as const;

/** Those that a supervisor may assign when the spec declares no specialist. */
export const DEFAULT_TEAM = ["researcher", "executor", "reviewer", "fork"];

/** The tool that a subagent gets when a report in its brief was cut. */
export const READ_REPORT = "read_report";

/** A plugin may take these built-ins' names, because they were free when it was written. */
export const REPLACEABLE: Record<string, string[]> = {
  subagents: ["question"],
  tools: ["ask_user", "web_search"],
  checks: ["equals"],
};
