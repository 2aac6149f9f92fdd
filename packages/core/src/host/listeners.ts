import { setTimeout as sleep } from "node:timers/promises";
import { cloneJson, type Plugin } from "@wavework/sdk";
import { messageOf } from "../diagnostics/diagnostic.ts";
import type { StoredEvent } from "../journal/events.ts";

const CLOSING_MS = 10_000;

export interface Listeners {
  notify(event: StoredEvent, run: string): void;
  /** Waits, for a while, for the listeners to catch up and for each plugin to close. */
  close(): Promise<void>;
}

/** Lets plugins observe a run. Each gets its own copy of an event, and `warn` hears of the first fault of each. */
export function createListeners(plugins: Plugin[], warn: (text: string) => void): Listeners {
  const listening = plugins.filter(({ onEvent }) => onEvent);
  const faulty = new Set<string>();
  const underWay = new Set<Promise<void>>();

  async function safely({ name }: Plugin, hook: string, call: () => unknown): Promise<void> {
    try {
      await call();
    } catch (error) {
      // The warning is an event too, and must not overtake the one that is being heard.
      await Promise.resolve();
      if (!faulty.has(name + hook)) warn(`the plugin "${name}" failed in ${hook}: ${messageOf(error)}`);
      faulty.add(name + hook);
    }
  }

  return {
    notify(event, run) {
      for (const plugin of listening) {
        const heard = safely(plugin, "onEvent", () => plugin.onEvent?.(cloneJson(event), run));
        underWay.add(heard);
        void heard.then(() => underWay.delete(heard));
      }
    },
    async close() {
      const closing = plugins.filter(({ close }) => close);
      if (!underWay.size && !closing.length) return;
      const timer = new AbortController();
      const closed = Promise.all(underWay).then(() =>
        Promise.all(closing.map((plugin) => safely(plugin, "close", () => plugin.close?.()))),
      );
      await Promise.race([
        closed,
        sleep(CLOSING_MS, undefined, timer).then(
          () => warn("a plugin did not finish in time"),
          () => {},
        ),
      ]);
      timer.abort();
    },
  };
}
