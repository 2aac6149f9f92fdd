import type { ModelFault } from "@wavework/sdk";
import type { Api, ApiRequest } from "./api.ts";
import { sendChat } from "./chat/request.ts";
import { type Destination, openEndpoint } from "./endpoint.ts";
import type { ReplyOrFault } from "./exchange.ts";
import type { OllamaApi } from "./ollama/api.ts";
import type { Options } from "./options.ts";
import { speaksOllama, type Vendor, vendors } from "./vendors.ts";

const CHANGED_API: ModelFault = {
  failed: "the server is Ollama, whose /v1 may have cut the prompt; its own API is used from now on",
  kind: "transient",
  begun: true,
};

/** The API that a connection speaks. A server that turns out to be Ollama is not trusted with long prompts under /v1. */
export async function openApi(vendor: Vendor, options: Options, destination: Destination): Promise<Api> {
  const { connection } = destination;
  const openOllama = async () => (await import("./ollama/api.ts")).openOllama(options, destination);
  if (speaksOllama(vendor, connection)) return openOllama();

  const overResponses = connection.api === "responses";
  const sendCompatible = overResponses ? (await import("./responses/request.ts")).sendResponses : sendChat;
  const url = new URL(connection.baseUrl ?? "");
  url.pathname = url.pathname.replace(/\/?$/, overResponses ? "/responses" : "/chat/completions");
  const endpoint = await openEndpoint(url, options, destination);
  let ollama: Promise<OllamaApi> | undefined;
  const movedModels = new Map<string, Api>();

  async function send(apiRequest: ApiRequest): Promise<ReplyOrFault> {
    const { request } = apiRequest;
    const moved = movedModels.get(request.model);
    if (moved) return moved.send(apiRequest);
    const sent: ReplyOrFault & { fromOllama?: true } = await sendCompatible(endpoint, apiRequest);
    const { fromOllama, ...result } = sent;
    const apiWasChosen = vendor === vendors.ollama;
    if ("failed" in result || !(fromOllama || apiWasChosen)) return result;

    const { couldBeCut, silentCut } = await import("./ollama/silent-cut.ts");
    if (!apiWasChosen && couldBeCut(request)) {
      ollama ??= openOllama();
      const own = await ollama;
      if (await own.serves(request.model)) {
        movedModels.set(request.model, own);
        return { ...CHANGED_API, usage: result.usage };
      }
    }
    return silentCut(request, result) ?? result;
  }

  return { send };
}
