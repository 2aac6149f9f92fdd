import { useEffect, useState } from "preact/hooks";

/** What the reader is looking at. It is kept in the address, so that links, reloads and Back all work. */
export interface Place {
  tab?: string;
  /** A task's id, or `ID[2]` for an item. */
  task?: string;
}

const placeInAddress = (): Place => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function usePlace(): [Place, (change: Place, options?: { replace: boolean }) => void] {
  const [place, setPlace] = useState(placeInAddress);
  useEffect(() => addEventListener("hashchange", () => setPlace(placeInAddress())), []);

  function go(change: Place, options?: { replace: boolean }): void {
    const before = placeInAddress();
    const next = { ...before, ...change };
    if (next.tab === before.tab && next.task === before.task) return;
    setPlace(next);
    const address = `#${new URLSearchParams(Object.entries(next).filter(([, value]) => value !== undefined))}`;
    if (options?.replace) history.replaceState(null, "", address);
    else history.pushState(null, "", address);
  }
  return [place, go];
}
