/**
 * Numbers the repeats of each request's hash. A request then has the same key in a resumed run, and finds its stored
 * result, whatever order parallel requests come in.
 */
export function createReplayKeys(): (hash: string) => string {
  const counts = new Map<string, number>();
  return (hash) => {
    const count = counts.get(hash) ?? 0;
    counts.set(hash, count + 1);
    return `${hash}${count}`;
  };
}
