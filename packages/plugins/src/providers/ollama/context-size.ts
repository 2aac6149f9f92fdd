import type { Facts } from "./facts.ts";

const SMALLEST = 2048;

/**
 * The context that one model is asked to have. Ollama loads the model again whenever that changes, so every request
 * asks for the same size, which grows in powers of two and shrinks only when memory runs out.
 */
export interface ContextSize {
  now(): number;
  learn(facts: Facts): void;
  need(tokens: number): void;
  /** Returns whether there is a larger size to try than the one that was too small. */
  growFrom(tried: number): boolean;
  /** Returns whether there is a smaller size to try than the one that didn't fit in memory. */
  shrinkFrom(tried: number): boolean;
}

export function createContextSize(): ContextSize {
  let [needed, usual, largest] = [SMALLEST, 0, Infinity];
  const now = () => Math.min(largest, usual >= needed ? usual : 2 ** Math.ceil(Math.log2(needed)));
  const need = (tokens: number) => {
    needed = Math.max(needed, tokens);
  };
  return {
    now,
    need,
    learn(facts) {
      usual = Math.max(usual, facts.usual ?? 0);
      largest = Math.min(largest, facts.largest ?? Infinity);
    },
    growFrom(tried) {
      need(tried + 1);
      return now() > tried;
    },
    shrinkFrom(tried) {
      if (tried <= SMALLEST) return false;
      largest = Math.min(largest, Math.ceil(tried / 2));
      return true;
    },
  };
}

/** The size that the user has set. */
export const fixedContextSize = (size: number): ContextSize => ({
  now: () => size,
  learn() {},
  need() {},
  growFrom: () => false,
  shrinkFrom: () => false,
});
