import { stringifyJson } from "@wavework/sdk";

/** A short name for a value, the same in every release: journals store it. */
export function digest(value: unknown): string {
  // Many runs never need it, and loading it is a tenth of their start-up.
  const { hash } = process.getBuiltinModule("node:crypto");
  return hash("sha256", typeof value === "string" ? value : stringifyJson(value), "base64url").slice(0, 16);
}
