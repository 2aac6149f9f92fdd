// The stored replies as one session sees them. All the rows of a batch share it.

import type { EventBody } from "../journal/events.ts";
import type { Turn } from "../journal/state.ts";
import type { ModelCall, Route } from "../model/gateway.ts";
import type { Redactor } from "../secrets/redactor.ts";
import { hideSecrets } from "../secrets/references.ts";
import { createNumbering } from "./keys.ts";
import { openStore } from "./store.ts";

export interface StoredReply {
  reply: Turn["reply"];
  /** It is part of the attempt that was verified, and not of one that led up to that. */
  accepted: boolean;
  /** What the call cost, if its price was known. */
  paidUsd?: number;
}

export interface StoredReplies {
  /** Gives a request its key, and returns what is stored under that. */
  take(hash: string): { key: string; stored?: StoredReply };
  read(key: string): StoredReply | undefined;
  write(key: string, entry: StoredReply): void;
  /** The next identical request gets this key, and is not answered from the store. */
  drop(key: string): void;
  close(): void;
}

export interface RepliesOptions {
  root: string;
  redactor: Redactor;
  /** The keys of the calls that earlier sessions made. */
  earlierKeys?: Iterable<string>;
  warn(text: string): void;
}

export function openReplies({ root, redactor, earlierKeys, warn }: RepliesOptions): StoredReplies {
  const store = openStore(root, warn);
  const numbering = createNumbering(earlierKeys);
  /** A dropped entry may still be on disk: its removal can fail, and another run can write it again. */
  const dropped = new Set<string>();
  const read = (key: string) => (dropped.has(key) ? undefined : store.read<StoredReply>(key));
  return {
    read,
    take(hash) {
      const key = numbering.take(hash);
      return { key, stored: read(key) };
    },
    write(key, entry) {
      if (!hideSecrets(entry, redactor, "reuse").references) store.write(key, entry);
    },
    drop(key) {
      dropped.add(key);
      store.remove(key);
      numbering.release(key);
    },
    close: store.close,
  };
}

/** The event for a call that the store answers. */
export function reusedCall(
  { tier, provider, model }: Route,
  { caller, ask }: Pick<ModelCall, "caller" | "ask">,
  reply: Turn["reply"],
): Extract<EventBody, { type: "call_ended" }> {
  const usage = { input_tokens: 0, output_tokens: 0, cost_usd: 0 };
  return { type: "call_ended", ...caller, ask, tier, provider, model, ms: 0, reply, usage, reused: true };
}
