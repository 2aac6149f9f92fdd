import type { Connection, ProviderContext } from "@wavework/sdk";
import type { Api, ApiRequest, Feature } from "./api.ts";
import { baseUrlOf } from "./endpoint.ts";
import type { Options } from "./options.ts";
import { withPlainTools } from "./plain-tools.ts";
import { type Remedy, remedyFor } from "./remedies.ts";
import type { ReplyOrFault } from "./reply-parser.ts";
import { openApi } from "./select-api.ts";
import { type Vendor, vendorAt } from "./vendors.ts";
import { wireFormat } from "./wire-format.ts";

interface Server {
  api: Api;
  vendor: Vendor;
  /** By model. */
  limits: Map<string, ModelLimits>;
}

/** What a model has refused so far. */
interface ModelLimits {
  refused: ReadonlySet<Feature>;
  maxOutputTokens: number;
}

const NO_LIMITS: ModelLimits = { refused: new Set(), maxOutputTokens: Infinity };

const servers = new WeakMap<Connection, Promise<Server>>();

/** Sends a request. If the server refuses an optional part of it, which costs nothing, sends it again without. */
export async function requestReply(type: Vendor, options: Options, context: ProviderContext): Promise<ReplyOrFault> {
  const { connection, request } = context;
  const opening = servers.get(connection) ?? open(type, options, context);
  servers.set(connection, opening);
  const { api, vendor, limits } = await opening;

  const known = limits.get(request.model) ?? NO_LIMITS;
  let current = known;
  let lasting = known;
  for (;;) {
    const apiRequest = withinLimits(current, vendor, options, context);
    const result = await api.send(current.refused.has("tool_schemas") ? withPlainTools(apiRequest) : apiRequest);
    if (!("failed" in result)) {
      // Only a reply proves that the remedies were the right ones.
      if (lasting !== known) limits.set(request.model, lasting);
      return result;
    }
    const remedy = remedyFor(result, apiRequest);
    if (!remedy) return result;
    current = withRemedy(current, remedy);
    if (remedy.lasts) lasting = withRemedy(lasting, remedy);
  }
}

function withinLimits(
  { refused, maxOutputTokens }: ModelLimits,
  vendor: Vendor,
  options: Options,
  { request: wanted, signal }: ProviderContext,
): ApiRequest {
  const request = (wanted.maxOutputTokens ?? 0) > maxOutputTokens ? { ...wanted, maxOutputTokens } : wanted;
  const format = refused.has("format") ? undefined : wireFormat(request, vendor, options.structured_output);
  return { request, format, refused, vendor, options, signal };
}

function withRemedy(limits: ModelLimits, remedy: Remedy): ModelLimits {
  if ("feature" in remedy) return { ...limits, refused: new Set([...limits.refused, remedy.feature]) };
  return { ...limits, maxOutputTokens: remedy.maxOutputTokens };
}

async function open(type: Vendor, options: Options, { connection, env }: ProviderContext): Promise<Server> {
  const vendor = vendorAt(baseUrlOf(connection), type);
  return {
    api: await openApi(vendor, options, { connection, env }),
    // A server that speaks Responses has said that it works as OpenAI does.
    vendor: connection.api === "responses" ? { schemas: "openai", formatWithTools: true, ...vendor } : vendor,
    limits: new Map(),
  };
}
