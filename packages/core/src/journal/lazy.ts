// A stored run's replies and outputs stay on disk. Its state has getters in their place, which read them each time.

import { isExactNumber } from "@wavework/sdk";
import { refuse } from "../diagnostics/diagnostic.ts";

const AS_ASSIGNED = { enumerable: true, configurable: true };

/** The field takes `load`'s value each time that it is read, until something is assigned to it. */
export function defineLazy<Holder extends object>(holder: Holder, key: keyof Holder, load: () => unknown): void {
  Object.defineProperty(holder, key, {
    ...AS_ASSIGNED,
    get: load,
    set(value) {
      Object.defineProperty(this, key, { ...AS_ASSIGNED, writable: true, value });
    },
  });
}

/** Returns the function that loads a field, if the field is lazy. */
export const loaderOf = <Holder extends object, Key extends keyof Holder>(holder: Holder, key: Key) =>
  Object.getOwnPropertyDescriptor(holder, key)?.get as (() => Holder[Key]) | undefined;

/** `to[key] = from[key]`, which leaves a lazy field unread. */
export function copyField<From extends object, Key extends keyof From>(
  to: { [Same in Key]?: From[Key] },
  from: From,
  key: Key,
): void {
  const load = loaderOf(from, key);
  if (load) defineLazy(to, key, load);
  else to[key] = from[key];
}

/** A deep copy of a run's state, or of a part of it, which leaves lazy fields unread. */
export function copyState<Value>(value: Value): Value {
  if (typeof value !== "object" || value === null || isExactNumber(value)) return value;
  if (Array.isArray(value)) return value.map(copyState) as Value;
  if (value instanceof Set) return new Set(value) as Value;
  if (value instanceof Map) return new Map([...value].map(([key, entry]) => [key, copyState(entry)])) as Value;
  const fields = Object.getOwnPropertyDescriptors(value) as PropertyDescriptorMap;
  for (const field of Object.values(fields)) if (!field.get) field.value = copyState(field.value);
  return Object.create(Object.getPrototypeOf(value), fields);
}

/** No string in Node can be much longer. */
const MAX_CHARS = 500_000_000;

/** Returns a function that counts the texts loaded for `what`, and refuses before they exhaust the memory. */
export function tooLargeGuard(what: string): (text?: string) => void {
  let chars = 0;
  return (text = "") => {
    chars += text.length;
    if (chars <= MAX_CHARS) return;
    refuse(`${what} is over 500 MB, which is too much to hold at once`, "`wavework show RUN 'TASK[2]'` gives one item");
  };
}
