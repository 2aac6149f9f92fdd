// A batch's files can be far larger than memory, so they are read a piece at a time.
import { closeSync, openSync, readSync } from "node:fs";
import { messageOf, Refusal, refuse } from "../diagnostics/diagnostic.ts";

const PIECE_BYTES = 1 << 16;

export interface Line<Value> {
  value: Value;
  /** Byte offsets: where it starts, and where the next does. */
  start: number;
  end: number;
}

export const damaged = (place: string, cause: string): never =>
  refuse(`${place} is damaged: ${cause}`, "nothing was changed; restore the file, or start a new batch");

/** Each line of a JSONL file, once `accept` has not thrown for it. A torn last line is left out. */
export function* linesOf<Value>(file: string, accept: (value: Value) => void): Generator<Line<Value>> {
  const descriptor = openSync(file, "r");
  let bytes = Buffer.allocUnsafe(PIECE_BYTES);
  let [offset, held, number] = [0, 0, 0];
  try {
    for (;;) {
      if (held === bytes.length) bytes = Buffer.concat([bytes], held * 2);
      const read = readSync(descriptor, bytes, held, bytes.length - held, offset + held);
      if (!read) return;
      const piece = bytes.subarray(0, held + read);
      let from = 0;
      for (let to = piece.indexOf(10, held); to !== -1; from = to + 1, to = piece.indexOf(10, from)) {
        const value = parse(piece.toString("utf8", from, to), accept, file, ++number);
        yield { value, start: offset + from, end: offset + to + 1 };
      }
      held = piece.copy(bytes, 0, from);
      offset += from;
    }
  } finally {
    closeSync(descriptor);
  }
}

function parse<Value>(text: string, accept: (value: Value) => void, file: string, number: number): Value {
  try {
    const value: Value = JSON.parse(text);
    accept(value);
    return value;
  } catch (error) {
    if (error instanceof Refusal) throw error;
    return damaged(`line ${number} of ${file}`, error instanceof SyntaxError ? "it is not JSON" : messageOf(error));
  }
}

/** Reads lines again, at offsets that `linesOf` gave. */
export function openLines<Value>(file: string): { at(start: number): Value; close(): void } {
  const descriptor = openSync(file, "r");
  let bytes = Buffer.allocUnsafe(4096);
  return {
    at(start) {
      for (; ; bytes = Buffer.allocUnsafe(bytes.length * 2)) {
        const read = readSync(descriptor, bytes, 0, bytes.length, start);
        const end = bytes.subarray(0, read).indexOf(10);
        if (end !== -1) return JSON.parse(bytes.toString("utf8", 0, end));
        if (read < bytes.length) damaged(file, "it was cut short while in use");
      }
    },
    close: () => closeSync(descriptor),
  };
}
