import type { JsonSchema } from "@wavework/sdk";
import type { ApiRequest } from "./api.ts";
import { isObject } from "./strict-schema.ts";

/** Bounds the copying of a schema that refers to itself. */
const MAX_REFERENCES = 50;

/** The request, with its tools' schemas cut down to types, properties and choices. Arguments are validated locally. */
export function withPlainTools(apiRequest: ApiRequest): ApiRequest {
  const tools = apiRequest.request.tools.map((tool) => ({ ...tool, input: plainSchema(tool.input) }));
  return { ...apiRequest, request: { ...apiRequest.request, tools } };
}

function plainSchema(root: JsonSchema): JsonSchema {
  let references = 0;
  const target = (path: string) =>
    path
      .split("/")
      .slice(1)
      .reduce<unknown>((node, key) => (isObject(node) ? node[key] : undefined), root);

  function plain(node: unknown): JsonSchema {
    if (!isObject(node)) return {};
    const { description, $ref, anyOf, oneOf, allOf, properties, required, items, enum: choices } = node;
    const type = [node.type].flat().find((each) => each !== "null");
    if (!type) {
      const branch = [anyOf, oneOf, allOf].flat().find((each) => isObject(each) && each.type !== "null");
      const meant = typeof $ref === "string" && references++ < MAX_REFERENCES ? target($ref) : branch;
      return { ...plain(meant), ...(description !== undefined && { description }) };
    }
    if (type === "array") return { type, description, items: plain(items) };
    if (type !== "object") return { type, description, enum: type === "string" ? choices : undefined };
    const entries = Object.entries(isObject(properties) ? properties : {});
    const inner = Object.fromEntries(entries.map(([name, each]) => [name, plain(each)]));
    return { type, description, properties: inner, required };
  }

  return plain({ ...root, type: "object" });
}
