// Hands out checkouts. There are about as many folders as tasks at work, however many tasks the run has.
import { type Checkout, type CheckoutTools, openCheckout } from "./checkout.ts";
import { createFolder, type Folder } from "./folder.ts";
import type { Start } from "./holding.ts";

/** What a checkout that is set aside would lose if its folder went to another. Its work is safe in any case. */
export type Worth = "nothing" | "ignored files" | "an install";

export interface Pool {
  /** A `whole` checkout has its ignored files in its own folder, for programs that outlive a command. */
  open(start: Start, options?: { whole: boolean }): Promise<Checkout>;
  /** For a checkout that waits for a verdict or a merge. Its folder may go to another. */
  setAside(checkout: Checkout, worth: Worth): void;
  /** Returns false if the checkout has lost its folder. */
  takeUp(checkout: Checkout): boolean;
  release(checkout: Checkout): void;
  releaseAll(): void;
}

/** Up to this many times the run's concurrency, a new folder is made rather than take one that holds ignored files. */
const ROOM = 4;

/** `free` are the folders that nobody uses. Runs on one workshop may share them. */
export function createPool(tools: CheckoutTools, concurrency: number, free: Folder[] = []): Pool {
  const folders = new Map<Checkout, Folder>();
  const setAside = new Map<Checkout, Worth>();
  let count = 0;

  function release(checkout: Checkout): void {
    const folder = folders.get(checkout);
    if (folder) free.push(folder);
    folders.delete(checkout);
    setAside.delete(checkout);
  }

  function takeFolder(whole: boolean): Folder {
    const fits = (folder?: Folder) => folder?.isWhole === whole;
    const oldest = (worth: Worth) =>
      [...setAside].find(([checkout, itsWorth]) => itsWorth === worth && fits(folders.get(checkout)))?.[0];
    if (!free.some(fits) && count >= concurrency) {
      const loser = oldest("nothing") ?? (count >= concurrency * ROOM ? oldest("ignored files") : undefined);
      if (loser) release(loser);
    }
    const index = free.findIndex(fits);
    if (index >= 0) return free.splice(index, 1)[0] as Folder;
    count++;
    return createFolder(tools.workshop, whole);
  }

  return {
    async open(start, { whole } = { whole: false }) {
      const folder = takeFolder(whole);
      const checkout = await openCheckout(tools, folder, start);
      folders.set(checkout, folder);
      return checkout;
    },
    setAside(checkout, worth) {
      if (folders.has(checkout)) setAside.set(checkout, worth);
    },
    takeUp(checkout) {
      setAside.delete(checkout);
      return folders.has(checkout);
    },
    release,
    releaseAll: () => [...folders.keys()].forEach(release),
  };
}
