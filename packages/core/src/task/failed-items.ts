import type { ItemFailure } from "@wavework/sdk";
import { itemName } from "../graph/items.ts";
import { asText } from "../graph/render.ts";
import { labelOf } from "../journal/attempts.ts";
import { gist } from "../text/quote.ts";
import type { Job, Unit } from "./flow.ts";

const MOST_NAMED = 100;
export const VALUE_CHARS = 100;
const REASON_CHARS = 300;

export function failureOf({ job, ref, scope: { item = null }, reason = "" }: Unit): ItemFailure {
  return { item: ref.item ?? 0, value: itemName(job.task, item), reason };
}

/** A lone item's reason is given whole. Several get a line each. */
export function whyItemsFailed({ id, units }: Job, failures: ItemFailure[]): string {
  const lines = failures.slice(0, MOST_NAMED).map(({ item, value, reason }) => {
    const name = `${labelOf({ task: id, item })} (${gist(asText(value), VALUE_CHARS)})`;
    return `${name}: ${failures.length === 1 ? reason : gist(reason, REASON_CHARS)}`;
  });
  const unnamed = failures.length - lines.length;
  if (unnamed > 0) lines.push(`and ${unnamed} more, which --json lists`);
  return `${failures.length} of ${units.length} items failed; ${lines.join("\n")}`;
}
