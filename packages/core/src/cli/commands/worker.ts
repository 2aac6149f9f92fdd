import { runWorker, type WorkerOptions } from "../../api/worker.ts";
import { messageOf } from "../../diagnostics/diagnostic.ts";
import { hanging } from "../../views/terminal.ts";
import { abortOnSignals } from "../follow.ts";
import { say } from "../output.ts";

export default async function worker(flags: Omit<WorkerOptions, "signal" | "tell">): Promise<number> {
  const tell = (text: string) => say(hanging(text));
  process.on("uncaughtException", (error) => tell(`warning: an error went unhandled: ${messageOf(error)}`));
  await runWorker({ ...flags, signal: abortOnSignals().signal, tell });
  return 0;
}
