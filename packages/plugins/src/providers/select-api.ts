import type { ModelFault } from "@wavework/sdk";
import type { Api, ApiRequest } from "./api.ts";
import { openChat } from "./chat/request.ts";
import { baseUrlOf, type Destination, openEndpoint, urlUnder } from "./endpoint.ts";
import type { OllamaApi } from "./ollama/api.ts";
import type { Options } from "./options.ts";
import type { ReplyOrFault } from "./reply-parser.ts";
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
  if (connection.api === "messages") return (await import("./messages/api.ts")).openMessages(options, destination);

  const compatible = await openCompatible(options, destination);
  let ollama: Promise<OllamaApi> | undefined;
  const movedModels = new Map<string, Api>();

  async function send(apiRequest: ApiRequest): Promise<ReplyOrFault> {
    const { request } = apiRequest;
    const moved = movedModels.get(request.model);
    if (moved) return moved.send(apiRequest);
    const sent: ReplyOrFault & { fromOllama?: true } = await compatible.send(apiRequest);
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

async function openCompatible(options: Options, destination: Destination): Promise<Api> {
  const baseUrl = baseUrlOf(destination.connection);
  const endpointAt = (path: string) => openEndpoint(urlUnder(baseUrl, path), options, destination);
  if (destination.connection.api !== "responses") return openChat(await endpointAt("chat/completions"));
  const { openResponses } = await import("./responses/request.ts");
  return openResponses(await endpointAt("responses"));
}
