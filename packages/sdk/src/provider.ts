import type { BatchService } from "./batch-service.ts";
import type { Awaitable, Json, JsonSchema } from "./json.ts";

export interface ToolCall {
  id: string;
  name: string;
  /** JSON text, as the model wrote it. */
  arguments: string;
}

/** A stretch of a message. */
export interface TextPart {
  kind: "text";
  text: string;
  /** Other requests begin with the same text, up to the end of this part, so it is worth caching. */
  shared?: boolean;
}

/** A file, such as an image or a PDF. */
export interface FilePart {
  kind: "file";
  name: string;
  /** For example, `image/png`. */
  mediaType: string;
  /** The file's bytes, in base 64. Secrets cannot be redacted from them. */
  data: string;
  /** What to send in the file's place to a model that cannot take it. */
  text: string;
  /** `text` only says that the file was left out, and the task is of no use without it. */
  required?: boolean;
  /** Of a PDF. */
  pages?: number;
  /** Of an image, in pixels. */
  width?: number;
  height?: number;
}

export type Part = TextPart | FilePart;

/** `text` is always the whole message: where there are `parts`, it is their texts joined with nothing between. */
export type Message =
  | { role: "user"; text: string; parts?: Part[] }
  | { role: "assistant"; text: string; calls?: ToolCall[]; opaque?: Json }
  | { role: "tool"; call: string; text: string };

export interface ModelRequest {
  model: string;
  /** May be empty. */
  instructions: string;
  messages: Message[];
  tools: { name: string; description: string; input: JsonSchema }[];
  /** The wanted shape. The instructions ask for it too, and the answer is validated locally. */
  format?: { name: string; schema: JsonSchema };
  effort?: string;
  temperature?: number;
  maxOutputTokens?: number;
  /**
   * Where prefixes end that a later request will read, beside those of `shared` parts. Nothing will read what has no
   * mark, so a provider should not pay to cache it.
   */
  cache?: {
    /** After the tools and this many characters of the instructions, in rising order. */
    instructions?: number[];
    /** After the last message: the conversation will go on. */
    conversation?: boolean;
  };
  /** Asks for slower service at a lower price, where the provider has it. */
  serviceTier?: "flex";
  /** Lets the model search the web. Only a provider whose `searchesWeb` says so is sent this. */
  webSearch?: { maxSearches: number };
}

export interface TokenUsage {
  /** All input, cached or not. */
  input_tokens: number;
  cached_tokens?: number;
  cache_write_tokens?: number;
  /** All output, reasoning included. */
  output_tokens: number;
  /** The searches that are billed. */
  web_searches?: number;
  /** Only if the provider reports it. */
  cost_usd?: number;
  /** Set if the call was served, and so billed, at half price. */
  discount?: "flex" | "batch";
  /** What the prompt cache saved, less the surcharge for writing to it. Wavework works it out. */
  cache_saved_usd?: number;
}

/** A web page that a reply rests on. */
export interface WebSource {
  url: string;
  title?: string;
}

/** A finished reply. */
export interface ModelReply {
  text: string;
  calls?: ToolCall[];
  /** Left out when the model ended by itself. */
  stop?: "cut_off" | "refused";
  /** The server broke off a long turn. The next request ends with this reply, and the reply to that has the whole text. */
  paused?: boolean;
  /** Data that the provider needs back with this message in later requests. No other provider is sent it. */
  opaque?: Json;
  sources?: WebSource[];
  usage?: TokenUsage;
  /** The model that the server says it used. */
  answeredBy?: string;
}

/** Why a request got no reply. Wavework chooses whether to retry, fall back or stop from `kind`. */
export interface ModelFault {
  failed: string;
  kind:
    | "transient"
    | "unreachable"
    | "rate_limit"
    | "quota"
    | "auth"
    /** The model doesn't exist, or is not open to this account or region. */
    | "unknown_model"
    | "too_large"
    /** The server ended the reply before the model had, as when the model repeats itself. */
    | "stopped_early"
    /** A filter refused this one prompt. */
    | "blocked"
    /** Refused, with no word on whether the prompt or the key is at fault. */
    | "forbidden"
    | "rejected";
  retryAfterMs?: number;
  /** The reply had begun, so the provider may bill for it. */
  begun?: boolean;
  /** How many characters of the reply had arrived. */
  received?: number;
  /** What the reply used, if the provider said. */
  usage?: TokenUsage;
}

/** Where a provider's requests go. */
export interface Connection {
  /** The provider's name in the spec. */
  name: string;
  baseUrl?: string;
  api?: "chat" | "responses" | "messages";
  apiKey?: string;
  headers?: Record<string, string>;
}

export interface ProviderContext {
  request: ModelRequest;
  /** The same object for all of a run's requests to this provider. */
  connection: Connection;
  env: Record<string, string | undefined>;
  signal: AbortSignal;
  /** To be called when the model starts to reply, since other requests can then read what this one cached. */
  onBegun?(): void;
}

/** A way to reach models, for `type:` under `providers`. It sends one request; Wavework owns the retries. */
export interface Provider<Input = never> {
  description: string;
  /** The schema of its `with` options. */
  input?: JsonSchema;
  /** Fills in what the spec left out, or says what is missing, before any request. */
  connect?(declared: Connection, env: Record<string, string | undefined>): Connection | { failed: string };
  /** For `wavework doctor`: asks the server, at no cost, which models it takes. Returns nothing if the server doesn't say. */
  models?(input: Input, context: Omit<ProviderContext, "request">): Awaitable<string[] | ModelFault | undefined>;
  /** The fewest tokens that a model's prompt cache keeps. Returns nothing if it is not known to have a cache. */
  minCachedTokens?(model: string, connection: Connection): number | undefined;
  /** Whether it takes `webSearch` over this connection. */
  searchesWeb?(connection: Connection): boolean;
  /** Whether it sends a file of this type whole. Any other comes as text, or fails its task if it has none. */
  takes?(mediaType: string, input: Input, connection: Connection): boolean;
  /** For `fanout --batch-api`. Returns nothing if this connection has no batch service. */
  batches?(input: Input, context: Omit<ProviderContext, "request">): Awaitable<BatchService | undefined>;
  run(input: Input, context: ProviderContext): Awaitable<ModelReply | ModelFault>;
}
