import { createSlots } from "./slots.ts";

/** Runs work once all the work that was given before it has ended. */
export type Mutex = <T>(work: () => Promise<T>) => Promise<T>;

export function createMutex(): Mutex {
  const slot = createSlots(1);
  return async (work) => {
    await slot.take();
    try {
      return await work();
    } finally {
      slot.release();
    }
  };
}
