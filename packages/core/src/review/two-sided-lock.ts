import type { Release } from "../task/run.ts";

/** A lock that any number may hold for one side. Each waits for those that came earlier for the other side. */
export function createTwoSidedLock<Side extends string>(): (side: Side) => Promise<Release> {
  const holders = new Set<{ side: Side; released: Promise<void> }>();
  return async (side) => {
    const others = [...holders].filter((holder) => holder.side !== side);
    let resolve = () => {};
    const released = new Promise<void>((given) => {
      resolve = given;
    });
    const holder = { side, released };
    holders.add(holder);
    await Promise.all(others.map((other) => other.released));
    return () => {
      holders.delete(holder);
      resolve();
    };
  };
}
