import { isExactNumber, type Json } from "@wavework/sdk";

export const isMap = (value: unknown): value is Record<string, Json> =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !isExactNumber(value);

/** Any other value stands for an empty map. */
export const asMap = (value: Json | undefined): Record<string, Json> => (isMap(value) ? value : {});

/** `{ env: NAME }`. */
export const isSecretName = (value: unknown): value is { env: string } =>
  isMap(value) && typeof value.env === "string" && Object.keys(value).length === 1;

/** An entry of a map whose keys users choose, so that `constructor` finds nothing. */
export const own = <T>(map: Record<string, T> | undefined, key: string): T | undefined =>
  map && Object.hasOwn(map, key) ? map[key] : undefined;

/** A lone value stands for a list of one. */
export const asList = <T>(value: T | T[] | undefined): T[] =>
  value === undefined ? [] : Array.isArray(value) ? value : [value];

/** A value as a message shows it. */
export function describe(value: unknown): string {
  if (value === null || value === undefined) return "nothing";
  if (isExactNumber(value)) return value.text;
  if (typeof value === "object") return Array.isArray(value) ? "a list" : "a map";
  return JSON.stringify(typeof value === "string" && value.length > 60 ? `${value.slice(0, 60)}…` : value);
}

/** The map or list that holds the value at a path, if there is one. */
export function holderOf(root: unknown, path: readonly (string | number)[]): object | undefined {
  const holder = path.slice(0, -1).reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], root);
  return typeof holder === "object" && holder !== null ? holder : undefined;
}
