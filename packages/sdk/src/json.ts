import type { ExactNumber } from "./exact-json.ts";

/** Any value that JSON can hold. */
export type Json = string | number | ExactNumber | boolean | null | Json[] | { [key: string]: Json };

/** A JSON Schema, written as a plain object. */
export type JsonSchema = { readonly [keyword: string]: unknown };

/** A value, or a promise of one. */
export type Awaitable<T> = T | Promise<T>;

/** The type of the values that a JSON Schema accepts. A property with a `default` is always present. */
export type FromSchema<S> = S extends { const: infer Value }
  ? Value
  : S extends { enum: readonly (infer Value)[] }
    ? Value
    : S extends { anyOf: readonly (infer Option)[] }
      ? FromSchema<Option>
      : S extends { type: infer Name }
        ? FromType<Name extends readonly (infer Each)[] ? Each : Name, S>
        : Json;

type FromType<Name, S> = Name extends "string"
  ? string
  : Name extends "number" | "integer"
    ? number
    : Name extends "boolean"
      ? boolean
      : Name extends "array"
        ? (S extends { items: infer Item } ? FromSchema<Item> : Json)[]
        : Name extends "object"
          ? FromObject<S>
          : null;

type FromObject<S> = S extends { properties: infer P }
  ? Flat<
      { -readonly [K in keyof P as K extends Present<S, P> ? K : never]: FromSchema<P[K]> } & {
        -readonly [K in keyof P as K extends Present<S, P> ? never : K]?: FromSchema<P[K]>;
      }
    >
  : Record<string, S extends { additionalProperties: infer Value } ? FromSchema<Value> : Json>;

type Present<S, P> =
  | (S extends { required: readonly (infer Name)[] } ? Name : never)
  | { [K in keyof P]: P[K] extends { default: unknown } ? K : never }[keyof P];

type Flat<T> = { [K in keyof T]: T[K] } & {};
