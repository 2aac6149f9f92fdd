import { examine } from "../../api/validate.ts";
import { printable } from "../../diagnostics/printable.ts";
import { renderDiagnostics } from "../../diagnostics/render.ts";
import { colorful, print, say } from "../output.ts";

export default async function validate(specs: string[]): Promise<number> {
  let code = 0;
  for (const spec of specs) {
    const { diagnostics, notices } = await examine(spec);
    for (const notice of notices) say(`note: ${printable(notice)}`);
    if (diagnostics.length === 0) print(`${printable(spec)} is valid`);
    else {
      say(`${code === 0 ? "" : "\n"}${renderDiagnostics(diagnostics, { color: colorful })}`);
      code = 2;
    }
  }
  return code;
}
