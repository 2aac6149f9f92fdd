import type { RunOptions } from "../api/options.ts";
import { Refusal, refuse } from "../diagnostics/diagnostic.ts";
import { decodeText, readText } from "../spec/read-text.ts";

/** The flags of `run`, `plan`, `resume` and `fanout`. Those that the API has too go by the same names. */
export interface RunFlags extends Omit<RunOptions, "inputs" | "replies" | "approve" | "answer"> {
  input?: string[];
  file?: string[];
  replies?: string;
  json?: boolean;
  quiet?: boolean;
}

const MOST_MEGABYTES = 64;

/** The inputs that `-i` and `-f` give, as text. */
export async function inputsFrom({
  input = [],
  file = [],
}: Pick<RunFlags, "input" | "file">): Promise<Record<string, string>> {
  const inputs = new Map<string, string>();
  const add = async (
    flag: string,
    pair: string,
    form: string,
    valueFor: (text: string) => string | Promise<string>,
  ) => {
    const [, name, text = ""] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (!name) refuse(`${flag} ${pair} names no input`, `write ${flag} ${form}`);
    if (inputs.has(name)) refuse(`the input "${name}" is given twice`);
    inputs.set(name, await valueFor(text));
  };
  if (file.filter((pair) => pair.endsWith("=-")).length > 1) refuse("only one input can come from standard input");
  for (const pair of input) await add("-i", pair, "NAME=VALUE", (text) => text);
  for (const pair of file) await add("-f", pair, "NAME=FILE", readInput);
  return Object.fromEntries(inputs);
}

async function readInput(path: string): Promise<string> {
  const text = path === "-" ? await readStandardInput() : readText(path, MOST_MEGABYTES);
  if (typeof text !== "string") throw new Refusal([text]);
  return text;
}

async function readStandardInput() {
  const { buffer } = await import("node:stream/consumers");
  return decodeText(await buffer(process.stdin), "standard input");
}

/** The columns that `--map` gives, by input. */
export function columnMap(pairs: string[]): Record<string, string> {
  const map = new Map<string, string>();
  for (const pair of pairs) {
    const [, input, column] = /^([^=]+)=(.+)$/s.exec(pair) ?? [];
    if (!input || !column) refuse(`--map ${pair} does not name an input and a column`, "write --map INPUT=COLUMN");
    if (map.has(input)) refuse(`--map names the input "${input}" twice`);
    map.set(input, column);
  }
  return Object.fromEntries(map);
}
