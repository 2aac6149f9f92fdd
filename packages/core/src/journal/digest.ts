import { stringifyJson } from "@wavework/sdk";
import type { Redactor } from "../secrets/redactor.ts";

/** A short name for a value, the same in every release: journals store it. */
export function digest(value: unknown): string {
  // Many runs never need it, and loading it is a tenth of their start-up.
  const { hash } = process.getBuiltinModule("node:crypto");
  return hash("sha256", typeof value === "string" ? value : stringifyJson(value), "base64url").slice(0, 16);
}

/** The digest of a value that may hold a secret, which could otherwise be guessed from it. */
export const redactedDigest = (value: unknown, { redact }: Pick<Redactor, "redact">): string =>
  digest(redact(typeof value === "string" ? value : stringifyJson(value)));
