import type { Connection, ModelFault, ProviderContext } from "@wavework/sdk";
import type { Api, Call, Feature } from "./api.ts";
import { chat } from "./chat/request.ts";
import { type Endpoint, openEndpoint } from "./endpoint.ts";
import type { Outcome } from "./exchange.ts";
import type { Options } from "./options.ts";
import { type Vendor, vendorAt } from "./vendors.ts";
import { wireFormat } from "./wire-format.ts";

interface Server {
  api: Api;
  endpoint: Endpoint;
  vendor: Vendor;
  /** What it has refused so far, by model. */
  refused: Map<string, ReadonlySet<Feature>>;
}

const NAMED: [Feature, RegExp][] = [
  ["stream_options", /stream_options|include_usage/],
  // A complaint about the value must not change the name: a server would ignore the other name, and so the cap.
  [
    "token_cap",
    /^(?=.*max_(completion_)?tokens).*(unsupported|not supported|unrecognized|unknown|extra|not permitted)/i,
  ],
  ["encrypted_reasoning", /encrypted.content.{0,20}not supported|\(include\)/i],
  ["format", /response.format|json.(schema|object|mode)|text\.format|structured.output|grammar/i],
];
const NOTHING: ReadonlySet<Feature> = new Set();

const servers = new WeakMap<Connection, Promise<Server>>();

/** Sends a request. If the server refuses an optional part of it, which costs nothing, sends it again without. */
export async function send(type: Vendor, options: Options, context: ProviderContext): Promise<Outcome> {
  const { request, connection, signal } = context;
  const opening = servers.get(connection) ?? open(type, options, context);
  servers.set(connection, opening);
  const { api, endpoint, vendor, refused: memory } = await opening;

  let refused = memory.get(request.model) ?? NOTHING;
  let lesson: ReadonlySet<Feature> | undefined;
  for (;;) {
    const format = refused.has("format") ? undefined : wireFormat(request, vendor, options.structured_output);
    const call: Call = { request, format, refused, endpoint, vendor, options, signal };
    const outcome = await api.send(call);
    if (!("failed" in outcome)) {
      if (lesson) memory.set(request.model, lesson);
      return outcome;
    }
    const feature = blame(outcome, call);
    if (!feature) return outcome;
    refused = new Set([...refused, feature]);
    // One schema's faults say nothing about the next.
    if (!/invalid schema|grammar/i.test(outcome.failed)) lesson = refused;
  }
}

/** The part of the call that the server may have refused. Some refuse a format without naming it. */
function blame({ failed, kind, begun }: ModelFault, { request, format, refused, options }: Call): Feature | undefined {
  if (begun || (kind !== "rejected" && !failed.startsWith("HTTP 500"))) return undefined;
  const sent = (feature: Feature) => {
    if (feature === "format") return format !== undefined;
    if (feature === "token_cap" && (options.token_cap || request.maxOutputTokens === undefined)) return false;
    return !refused.has(feature);
  };
  const named = NAMED.find(([feature, pattern]) => sent(feature) && pattern.test(failed));
  return named?.[0] ?? (format && /^HTTP 4(00|22)/.test(failed) ? "format" : undefined);
}

async function open(type: Vendor, options: Options, context: ProviderContext): Promise<Server> {
  const { baseUrl = "", api: name } = context.connection;
  const api = name === "responses" ? (await import("./responses/request.ts")).responses : chat;
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/\/?$/, api.path);
  const vendor = vendorAt(url, type);
  return {
    api,
    endpoint: await openEndpoint(url, options, context),
    // A server that speaks Responses has said that it works as OpenAI does.
    vendor: api === chat ? vendor : { schemas: "openai", formatWithTools: true, ...vendor },
    refused: new Map(),
  };
}
