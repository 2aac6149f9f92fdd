import { CommanderError } from "commander";
import { createCommandLine } from "./command-line.ts";

async function main(args: string[]): Promise<void> {
  // `wavework spec.yaml` is short for `wavework run spec.yaml`.
  const startsWithSpec = /\.(ya?ml|json)$/i.test(args[0] ?? "");
  try {
    await createCommandLine().parseAsync(startsWithSpec ? ["run", ...args] : args, { from: "user" });
  } catch (error) {
    // Commander has already printed its message. It throws after --help and --version too, with code 0.
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else process.exitCode = (await import("./report-error.ts")).reportError(error);
  }
  // A plugin that ignores its abort signal may still hold the event loop.
  process.stdout.write("", () => process.stderr.write("", () => process.exit()));
}

// Node would otherwise exit with 0 when a plugin awaits something that can never happen.
process.once("beforeExit", async () => {
  process.exitCode = 1;
  (await import("./output.ts")).say(
    "error: the run is waiting for something that can never happen, such as a plugin's promise",
  );
});

void main(process.argv.slice(2));
