import { CommanderError } from "commander";
import { createProgram } from "./program.ts";

async function dispatch(name: string, args: unknown[]): Promise<void> {
  (await import("./stray-output.ts")).catchStrayOutput();
  const command: { default(...args: unknown[]): Promise<number> } = await import(`./commands/${name}.ts`);
  process.exitCode = await command.default(...args);
}

async function main(args: string[]): Promise<void> {
  try {
    await createProgram(dispatch).parseAsync(/\.(ya?ml|json)$/i.test(args[0] ?? "") ? ["run", ...args] : args, {
      from: "user",
    });
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode && 2;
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
