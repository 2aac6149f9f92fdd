import { stringifyJson } from "@wavework/sdk";
import type { Api, ApiRequest } from "../api.ts";
import type { Endpoint } from "../endpoint.ts";
import { type Reader, type ReplyOrFault, replyParser } from "../reply-parser.ts";
import { Client, faultOf } from "./client.ts";
import { responsesReader } from "./reader.ts";
import { responsesBody } from "./request.ts";

const JSON_HEADERS = { "content-type": "application/json" };

/** OpenAI's Responses API at one server. */
export function openResponses(baseUrl: URL, endpoint: Endpoint): Api {
  const client = new Client(baseUrl, endpoint);

  async function post(apiRequest: ApiRequest, signal: AbortSignal): Promise<ReplyOrFault> {
    const params = responsesBody(apiRequest);
    // The client's own JSON would round a schema's exact numbers.
    const options = { body: stringifyJson(params), headers: JSON_HEADERS, signal };
    // The client's own stream trusts the server to stream when asked, and cannot tell a broken reply from a whole one.
    const response = await client.responses.create(params, options).asResponse();
    return readReply(response, responsesReader(apiRequest.request));
  }

  async function send(apiRequest: ApiRequest): Promise<ReplyOrFault> {
    const { signal } = apiRequest;
    signal.throwIfAborted();
    // The client never removes its listener from a signal, so each request gets a signal of its own.
    const own = new AbortController();
    const abort = () => own.abort(signal.reason);
    signal.addEventListener("abort", abort);
    try {
      return await post(apiRequest, own.signal);
    } catch (error) {
      signal.throwIfAborted();
      return faultOf(error);
    } finally {
      signal.removeEventListener("abort", abort);
    }
  }

  return { send };
}

async function readReply({ body }: Response, reader: Reader): Promise<ReplyOrFault> {
  const parser = replyParser(reader);
  try {
    for await (const bytes of body ?? []) if (parser.take(bytes)) break;
  } catch (error) {
    return parser.result(faultOf(error));
  }
  return parser.result();
}
