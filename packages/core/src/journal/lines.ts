// Journals and batches can be far larger than memory, so their files are read a line at a time.
import { closeSync, openSync, readSync } from "node:fs";
import { parseJson } from "@wavework/sdk";
import { messageOf, Refusal, refuse } from "../diagnostics/diagnostic.ts";

const PIECE_BYTES = 1 << 18;
const NEWLINE = 10;

/** Where a line is in its file. */
export interface LinePlace {
  /** Counted from 1. */
  number: number;
  /** Byte offsets: where it starts, and where the next does. */
  start: number;
  end: number;
}

type ReadLine<Value> = (line: Buffer, place: LinePlace) => Value;

export function damaged(file: string, cause: string, line?: number): never {
  const place = line === undefined ? "" : ` at line ${line}`;
  return refuse(`${file} is damaged${place}: ${cause}`, "nothing was changed; restore the file, or start afresh");
}

export const jsonIn = <Value>(line: Buffer): Value => parseJson(line.toString()) as Value;

/** Yields each line that ends in a newline. The buffer is reused, so a line is valid only until the next. */
function* rawLines(file: string): Generator<[Buffer, LinePlace]> {
  const descriptor = openSync(file, "r");
  let bytes = Buffer.allocUnsafe(PIECE_BYTES);
  let offset = 0;
  let held = 0;
  let number = 0;
  try {
    for (;;) {
      if (held === bytes.length) bytes = Buffer.concat([bytes], held * 2);
      const read = readSync(descriptor, bytes, held, bytes.length - held, offset + held);
      if (!read) return;
      const piece = bytes.subarray(0, held + read);
      let from = 0;
      for (let to = piece.indexOf(NEWLINE, held); to !== -1; from = to + 1, to = piece.indexOf(NEWLINE, from)) {
        yield [piece.subarray(from, to), { number: ++number, start: offset + from, end: offset + to + 1 }];
      }
      held = piece.copy(bytes, 0, from);
      offset += from;
    }
  } finally {
    closeSync(descriptor);
  }
}

/**
 * Yields what `read` returns for each line of a JSONL file. If `read` throws, the file is refused as damaged.
 * Only a torn tail is skipped instead: a last line that is not JSON, as after a kill; or a line that holds zeros and
 * all the broken lines after it, as after a power cut.
 */
export function* linesOf<Value>(file: string, read: ReadLine<Value>): Generator<LinePlace & { value: Value }> {
  let tear: Tear | undefined;
  for (const [line, place] of rawLines(file)) {
    const hasZeros = line.includes(0);
    if (tear) {
      const continuesTear = hasZeros || (tear.hasZeros && !isJson(line));
      if (!continuesTear) damaged(file, "it is not JSON", tear.number);
      continue;
    }
    const value = hasZeros ? NOT_JSON : tryRead(file, line, place, read);
    if (value === NOT_JSON) tear = { number: place.number, hasZeros };
    else yield { value, number: place.number, start: place.start, end: place.end };
  }
}

/** The first line of a file that is not JSON. */
interface Tear {
  number: number;
  hasZeros: boolean;
}

const NOT_JSON = Symbol("not JSON");

function tryRead<Value>(file: string, line: Buffer, place: LinePlace, read: ReadLine<Value>): Value | typeof NOT_JSON {
  try {
    return read(line, place);
  } catch (error) {
    if (error instanceof SyntaxError) return NOT_JSON;
    if (error instanceof Refusal) throw error;
    return damaged(file, messageOf(error), place.number);
  }
}

function isJson(line: Buffer): boolean {
  try {
    jsonIn(line);
    return true;
  } catch {
    return false;
  }
}

/** Reads lines again, at offsets that `linesOf` yielded. */
export function openLines(file: string): { at<Value>(start: number): Value; close(): void } {
  const descriptor = openSync(file, "r");
  let bytes = Buffer.allocUnsafe(4096);
  return {
    at(start) {
      for (; ; bytes = Buffer.allocUnsafe(bytes.length * 4)) {
        const read = readSync(descriptor, bytes, 0, bytes.length, start);
        const end = bytes.subarray(0, read).indexOf(NEWLINE);
        if (end === -1 && read === bytes.length) continue;
        try {
          return jsonIn(bytes.subarray(0, Math.max(end, 0)));
        } catch {
          return damaged(file, `the line at byte ${start} is not JSON`);
        }
      }
    },
    close: () => closeSync(descriptor),
  };
}

export function lineAt<Value>(file: string, start: number): Value {
  const lines = openLines(file);
  try {
    return lines.at(start);
  } finally {
    lines.close();
  }
}
