import { listStored } from "../journal/store.ts";

const PREFIX = "batch-";

/** Whether an id, or the end of one, means a batch. With none, the newer of the latest run and batch is meant. */
export function meansBatch(workspace: string, wanted = "latest"): boolean {
  if (/^batch-\d/.test(wanted)) return true;
  const batches = listStored(workspace, "batches");
  const latest = batches.at(-1);
  if (!latest) return false;
  const runs = listStored(workspace, "runs");
  if (wanted === "latest") return timeOf(latest.id) > (runs.at(-1)?.id ?? "");
  const fits = ({ id }: { id: string }) => wanted.length > 3 && id.endsWith(wanted);
  return batches.some(fits) && !runs.some(fits);
}

/** The part of an id by which runs and batches sort together. */
export const timeOf = (id: string): string => (id.startsWith(PREFIX) ? id.slice(PREFIX.length) : id);
