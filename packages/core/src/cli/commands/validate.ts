import { builtins } from "../../api/builtins.ts";
import { Refusal } from "../../diagnostics/diagnostic.ts";
import { printable } from "../../diagnostics/printable.ts";
import { renderDiagnostics } from "../../diagnostics/render.ts";
import { loadProgram } from "../../run/load-program.ts";
import { colorful, print, say } from "../output.ts";

export default async function validate(specs: string[]): Promise<number> {
  let code = 0;
  for (const spec of specs) {
    try {
      await loadProgram(spec, { plugins: builtins(process.env), env: process.env });
      print(`${printable(spec)} is valid`);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      say(`${code === 0 ? "" : "\n"}${renderDiagnostics(error.diagnostics, { color: colorful })}`);
      code = 2;
    }
  }
  return code;
}
