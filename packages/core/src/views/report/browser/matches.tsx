import { labelOf } from "../../../journal/attempts.ts";
import { duration } from "../../format.ts";
import type { Status, TaskData } from "../shape.ts";
import { Sign } from "./parts.tsx";
import type { View } from "./view.ts";

/** A task or an item, as a row of a list. */
export interface Match {
  label: string;
  status: Status;
  value?: string;
  reason?: string;
  output?: string;
  /** How long an item's attempts took. */
  ms?: number;
}

/** A task's items, if it has a `for_each`. */
export const unitMatches = ({ id, listed, units }: TaskData): Match[] =>
  (listed ? units : []).map(({ status, value, reason, attempts }, item) => ({
    label: labelOf({ task: id, item }),
    status,
    value,
    reason,
    output: attempts.at(-1)?.entries.find(({ kind }) => kind === "result")?.text,
    ms: attempts.reduce((sum, { ms = 0 }) => sum + ms, 0),
  }));

export function MatchRow({ match: { label, status, value, reason, output, ms }, view }: { match: Match; view: View }) {
  const detail = status === "failed" ? reason : output;
  return (
    <button type="button" class="match" onClick={() => view.select(label)}>
      <Sign status={status} />
      <b>{label}</b>
      <span class="item-value">{value}</span>
      {ms ? <span class="under">{duration(ms)}</span> : null}
      {detail && <span class={`detail ${status}`}>{detail.slice(0, 300)}</span>}
    </button>
  );
}
