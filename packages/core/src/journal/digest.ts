import { hash } from "node:crypto";

/** A short name for a value, the same in every release: journals store it. */
export const digest = (value: unknown): string =>
  hash("sha256", typeof value === "string" ? value : JSON.stringify(value), "base64url").slice(0, 16);
