import { setTimeout as sleep } from "node:timers/promises";
import { cloneJson, type Plugin } from "@wavework/sdk";
import { messageOf } from "../diagnostics/diagnostic.ts";
import type { StoredEvent } from "../journal/events.ts";
import { publicEvent } from "../journal/public-event.ts";

const CLOSE_TIMEOUT_MS = 10_000;

export interface Listeners {
  /** `ofRun` are the plugins of that run's own spec, where runs of several specs share the listeners. */
  notify(event: StoredEvent, run: string, ofRun?: Plugin[]): void;
  /** Waits up to ten seconds for the listeners to catch up and for each plugin to close. */
  close(): Promise<void>;
}

/** Lets plugins observe runs. Each gets its own copy of a public event. `warn` gets each hook's first error. */
export function createListeners(plugins: Plugin[], warn: (text: string) => void): Listeners {
  const listening = plugins.filter(({ onEvent }) => onEvent);
  const warned = new Set<string>();
  const pending = new Set<Promise<void>>();

  async function callHook({ name }: Plugin, hook: string, call: () => unknown): Promise<void> {
    try {
      await call();
    } catch (error) {
      // The warning is an event too, and must not reach other listeners before the event that caused it.
      await Promise.resolve();
      if (!warned.has(name + hook)) warn(`the plugin "${name}" failed in ${hook}: ${messageOf(error)}`);
      warned.add(name + hook);
    }
  }

  return {
    notify(stored, run, ofRun = listening) {
      if (!listening.length) return;
      const event = publicEvent(stored);
      if (!event) return;
      for (const plugin of ofRun.filter(({ onEvent }) => onEvent)) {
        const call = callHook(plugin, "onEvent", () => plugin.onEvent?.(cloneJson(event), run));
        pending.add(call);
        void call.then(() => pending.delete(call));
      }
    },
    async close() {
      const closing = plugins.filter(({ close }) => close);
      if (!pending.size && !closing.length) return;
      const closed = Promise.all(pending).then(() =>
        Promise.all(closing.map((plugin) => callHook(plugin, "close", () => plugin.close?.()))),
      );
      const timer = new AbortController();
      const timedOut = sleep(CLOSE_TIMEOUT_MS, undefined, timer).then(
        () => warn("a plugin did not finish in time"),
        () => {},
      );
      await Promise.race([closed, timedOut]);
      timer.abort();
    },
  };
}
