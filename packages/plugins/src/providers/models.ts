import type { ModelFault, ProviderContext } from "@wavework/sdk";
import { openEndpoint } from "./endpoint.ts";
import { exchange } from "./exchange.ts";
import { unreadable } from "./faults.ts";
import { type Vendor, vendorAt, vendors } from "./vendors.ts";

/** The names that a server takes as models. Gives nothing where its list doesn't say. */
export async function listModels(
  type: Vendor,
  context: Omit<ProviderContext, "request">,
): Promise<string[] | ModelFault | undefined> {
  const { connection, signal } = context;
  const url = new URL(connection.baseUrl ?? "");
  url.pathname = url.pathname.replace(/\/?$/, "/models");
  const vendor = vendorAt(url, type);
  let { headers } = connection;
  // This address belongs to Anthropic's own API, not to its OpenAI-compatible one.
  if (vendor === vendors.anthropic) {
    url.searchParams.set("limit", "1000");
    headers = { "anthropic-version": "2023-06-01", "x-api-key": connection.apiKey ?? "", ...headers };
  }

  let models: { id: string; owned_by?: string }[] = [];
  let ids: string[] = [];
  const endpoint = await openEndpoint(url, {}, { ...context, connection: { ...connection, headers } }, "GET");
  const reader = {
    event: unreadable,
    end: () => undefined,
    whole(body: string) {
      const list = JSON.parse(body);
      // Ollama with no model sends null.
      models = Array.isArray(list) ? list : list.data === null ? [] : list.data;
      ids = models.map(({ id }) => id);
      return { text: "" };
    },
  };
  const outcome = await exchange(endpoint, "", reader, signal);
  if ("failed" in outcome) return outcome;
  // Azure lists models and takes deployments. A llama-server with one model answers to any name.
  if (vendor === vendors.azure || (models.length === 1 && models[0]?.owned_by === "llamacpp")) return undefined;
  // Gemini's prefix and Ollama's default tag may be left out.
  return [...new Set(ids.flatMap((id) => [id.replace(/^models\/|:latest$/, ""), id]))];
}
