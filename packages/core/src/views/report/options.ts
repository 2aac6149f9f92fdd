/** What a report shows besides the run's state. */
export interface ReportOptions {
  /** The `--workspace` that was given, which the commands in the page need too. */
  workspace: string;
  /** The page asks the server that it came from for newer data. */
  live?: boolean;
  /** The supervising calls and when they ended, for the timeline. The state keeps only their sums. */
  roleCalls: { role: string; at: number; ms: number }[];
  /** By task. Older journals have none. */
  itemValues: Map<string, string[] | undefined>;
  diff: string;
  /** By an attempt's pair of trees. */
  taskDiffs: Map<string, string>;
  /** `data:` addresses, by hash. */
  pictures: Record<string, string>;
}
