import type { Connection, ProviderContext } from "@wavework/sdk";
import type { Api, ApiRequest, Feature } from "./api.ts";
import { baseUrlOf } from "./endpoint.ts";
import { openApi } from "./open-api.ts";
import type { Options } from "./options.ts";
import { withPlainTools } from "./plain-tools.ts";
import { remedyFor } from "./remedies.ts";
import type { ReplyOrFault } from "./reply-parser.ts";
import { type Vendor, vendorAt } from "./vendors.ts";
import { wireFormat } from "./wire-format.ts";

interface Server {
  api: Api;
  vendor: Vendor;
  lessons: Map<string, Lessons>;
}

/** What one model has refused so far. */
interface Lessons {
  refused: ReadonlySet<Feature>;
  mostOutput: number;
}

const NOTHING: Lessons = { refused: new Set(), mostOutput: Infinity };

const servers = new WeakMap<Connection, Promise<Server>>();

/** Sends a request. If the server refuses an optional part of it, which costs nothing, sends it again without. */
export async function requestReply(type: Vendor, options: Options, context: ProviderContext): Promise<ReplyOrFault> {
  const { connection, signal } = context;
  const opening = servers.get(connection) ?? open(type, options, context);
  servers.set(connection, opening);
  const { api, vendor, lessons } = await opening;

  let { request } = context;
  const known = lessons.get(request.model) ?? NOTHING;
  let [learned, { refused, mostOutput }] = [known, known];
  for (;;) {
    if ((request.maxOutputTokens ?? 0) > mostOutput) request = { ...request, maxOutputTokens: mostOutput };
    const format = refused.has("format") ? undefined : wireFormat(request, vendor, options.structured_output);
    const apiRequest: ApiRequest = { request, format, refused, vendor, options, signal };
    const result = await api.send(refused.has("tool_schemas") ? withPlainTools(apiRequest) : apiRequest);
    if (!("failed" in result)) {
      if (learned !== known) lessons.set(request.model, learned);
      return result;
    }
    const remedy = remedyFor(result, apiRequest);
    if (!remedy) return result;
    if ("feature" in remedy) {
      refused = new Set([...refused, remedy.feature]);
      if (remedy.lasts) learned = { ...learned, refused: new Set([...learned.refused, remedy.feature]) };
    } else {
      ({ mostOutput } = remedy);
      if (remedy.lasts) learned = { ...learned, mostOutput };
    }
  }
}

async function open(type: Vendor, options: Options, { connection, env }: ProviderContext): Promise<Server> {
  const vendor = vendorAt(baseUrlOf(connection), type);
  return {
    api: await openApi(vendor, options, { connection, env }),
    // A server that speaks Responses has said that it works as OpenAI does.
    vendor: connection.api === "responses" ? { schemas: "openai", formatWithTools: true, ...vendor } : vendor,
    lessons: new Map(),
  };
}
