import { stringifyJson } from "@wavework/sdk";

/** Returns a short hash of a value. Journals store these, so it must be the same in every release. */
export function digest(value: unknown): string {
  // Many runs never need node:crypto, and loading it is a tenth of their start-up.
  const { hash } = process.getBuiltinModule("node:crypto");
  return hash("sha256", typeof value === "string" ? value : stringifyJson(value), "base64url").slice(0, 16);
}
