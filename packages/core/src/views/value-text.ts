import { type Json, stringifyJson } from "@wavework/sdk";

/** Text as it is; any other value as indented JSON. */
export const asText = (value: Json): string => (typeof value === "string" ? value : stringifyJson(value, 2));
