import { isExactNumber, type Json } from "@wavework/sdk";
import { isSecretName } from "./values.ts";

export type Env = Record<string, string | undefined>;

/** A value once each `{env: NAME}` in it has become text. */
export type Resolved<T> = Json extends T
  ? T
  : Json[] extends T
    ? T
    : T extends { env: string }
      ? string
      : T extends object
        ? { [Key in keyof T]: Resolved<T[Key]> }
        : T;

/** Replaces each `{env: NAME}` by the variable's value, or by the empty string. */
export function resolveSecrets<T>(value: T, env: Env): Resolved<T>;
export function resolveSecrets(value: unknown, env: Env): unknown {
  if (typeof value !== "object" || value === null || isExactNumber(value)) return value;
  if (Array.isArray(value)) return value.map((entry) => resolveSecrets(entry, env));
  if (isSecretName(value)) return env[value.env] ?? "";
  return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, resolveSecrets(entry, env)]));
}

/** The names of the variables that a value refers to. */
export function secretNames(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [];
  return isSecretName(value) ? [value.env] : Object.values(value).flatMap(secretNames);
}
