import { editorSchema } from "../../spec/generated/editor-schema.ts";
import { printJson } from "../output.ts";

export default async function schema(): Promise<number> {
  printJson(editorSchema);
  return 0;
}
