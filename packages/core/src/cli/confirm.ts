import { createInterface } from "node:readline/promises";
import { printable } from "../diagnostics/printable.ts";
import { say } from "./output.ts";

/** Asks until the answer is a yes or a no. Ctrl-C or Ctrl-D interrupts the run, and leaves the question open. */
export async function confirm(task: string, question: string, interruption: AbortController): Promise<boolean> {
  say(`\n${printable(question)}\n`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const interrupt = () => interruption.abort();
  terminal.on("SIGINT", interrupt).on("close", interrupt);
  try {
    for (;;) {
      const answer = await terminal.question(`Approve ${printable(task)}? [y/n] `, { signal: interruption.signal });
      if (/^\s*(y|yes|n|no)\s*$/i.test(answer)) return /y/i.test(answer);
    }
  } finally {
    terminal.off("close", interrupt).close();
  }
}
