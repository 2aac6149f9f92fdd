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

export function damaged(file: string, cause: string, line?: number): never {
  const place = line === undefined ? "" : ` at line ${line}`;
  return refuse(`${file} is damaged${place}: ${cause}`, "nothing was changed; restore the file, or start afresh");
}

export const jsonIn = <Value>(line: Buffer): Value => parseJson(line.toString()) as Value;

/** Each line that has its newline. Its bytes are good only until the next is asked for. */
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
 * What `read` makes of each line of a JSONL file. What it throws is refused as damage, but for a torn tail, which is
 * left out: a last line that is not JSON, as after a kill, or any lines after the last good one if they begin with
 * a line that holds zeros, as after a power cut.
 */
export function* linesOf<Value>(
  file: string,
  read: (line: Buffer, place: LinePlace) => Value,
): Generator<LinePlace & { value: Value }> {
  let torn: { number: number; hasZeros: boolean } | undefined;
  for (const [line, place] of rawLines(file)) {
    const hasZeros = line.includes(0);
    if (torn) {
      const isMoreOfTheTear = hasZeros || (torn.hasZeros && !isJson(line));
      if (!isMoreOfTheTear) damaged(file, "it is not JSON", torn.number);
      continue;
    }
    let value: Value;
    try {
      if (hasZeros) throw new SyntaxError();
      value = read(line, place);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      if (!(error instanceof SyntaxError)) damaged(file, messageOf(error), place.number);
      torn = { number: place.number, hasZeros };
      continue;
    }
    yield { value, number: place.number, start: place.start, end: place.end };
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

/** Reads lines again, at offsets that `linesOf` gave. */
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
