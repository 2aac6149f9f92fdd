import TinyQueue from "tinyqueue";

/** Lets a fixed number of things go on at once. */
export interface Slots {
  /** Takes a slot. Returns a promise only if there is a wait: the highest priority goes first, then the earliest. */
  take(priority?: number): Promise<void> | undefined;
  release(): void;
  taken(): number;
}

export function createSlots(count: number): Slots {
  const queue = new TinyQueue<{ priority: number; order: number; start(): void }>(
    [],
    (a, b) => b.priority - a.priority || a.order - b.order,
  );
  let free = count;
  let order = 0;

  function handOver() {
    const next = queue.pop();
    if (next) next.start();
    else free++;
  }

  return {
    take(priority = 0) {
      if (free === 0) return new Promise((start) => queue.push({ priority, order: order++, start }));
      free--;
      return undefined;
    },
    taken: () => count - free,
    release() {
      // Where priorities count, the tasks that this one unblocks get to join the queue first.
      if (queue.peek()?.priority) setImmediate(handOver);
      else handOver();
    },
  };
}
