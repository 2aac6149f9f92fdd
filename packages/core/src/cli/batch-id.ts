import { listStored } from "../journal/store.ts";

const PREFIX = "batch-";

/** Whether an id, or the end of one, means a batch. With none, the newer of the latest run and batch is meant. */
export function refersToBatch(workspace: string, wanted = "latest"): boolean {
  if (/^batch-\d/.test(wanted)) return true;
  const batches = listStored(workspace, "batches");
  const latest = batches.at(-1);
  if (!latest) return false;
  const runs = listStored(workspace, "runs");
  if (wanted === "latest") return sortKeyOf(latest.id) > (runs.at(-1)?.id ?? "");
  const fits = ({ id }: { id: string }) => isShortFor(wanted, id);
  return batches.some(fits) && !runs.some(fits);
}

/** The last four or more characters of an id will do for all of it. */
export const isShortFor = (word: string, id: string): boolean => word.length > 3 && id.endsWith(word);

/** The part of an id by which runs and batches sort together. */
export const sortKeyOf = (id: string): string => (id.startsWith(PREFIX) ? id.slice(PREFIX.length) : id);
