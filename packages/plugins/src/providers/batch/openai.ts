// OpenAI's Batch API, over Responses: a file of requests, and two files of results.

import { type ModelFault, stringifyJson } from "@wavework/sdk";
import type { Batch } from "openai/resources/batches";
import type { BodySource } from "../api.ts";
import { urlUnder } from "../endpoint.ts";
import { reportedFault } from "../faults.ts";
import { responsesReader } from "../responses/reader.ts";
import { responsesBody } from "../responses/request.ts";
import { ServiceFault, type ServiceHttp } from "./http.ts";
import { openClient } from "./openai-client.ts";
import { customId, listedSince, type Result, type VendorBatches } from "./vendor-batches.ts";

const ENDPOINT = "/v1/responses";
const ENDED: Batch["status"][] = ["completed", "expired", "cancelled", "failed"];

interface ResultLine {
  custom_id: string;
  response?: { status_code: number; body: unknown } | null;
  error?: { code?: string } | null;
}

export function openAiBatches(baseUrl: URL, http: ServiceHttp): VendorBatches {
  const withClient = openClient(baseUrl, http);

  async function upload(tag: string, sources: BodySource[]): Promise<string> {
    const lines = sources.map((source, place) => {
      const request = { custom_id: customId(tag, place), method: "POST", url: ENDPOINT, body: responsesBody(source) };
      return `${stringifyJson(request)}\n`;
    });
    const file = new File(lines, `${tag}.jsonl`);
    try {
      return (await withClient(({ files }) => files.create({ purpose: "batch", file }))).id;
    } catch (error) {
      // A file alone runs nothing.
      throw error instanceof ServiceFault ? new ServiceFault({ ...error.fault, begun: false }) : error;
    }
  }

  /** The client would read an answer with no list in it as an empty list, and a paid round would then be sent again. */
  async function pageAfter(after?: string) {
    const response = await withClient(({ batches }) => batches.list({ limit: 100, after }).asResponse());
    return (await response.json()) as { data: Batch[]; has_more: boolean };
  }

  return {
    async send(tag, sources) {
      const input_file_id = await upload(tag, sources);
      const metadata = { wavework: tag };
      return withClient(({ batches }) =>
        batches.create({ input_file_id, endpoint: ENDPOINT, completion_window: "24h", metadata }),
      );
    },
    async find({ tag, since }) {
      for await (const { id, metadata } of listedSince(since, pageAfter)) if (metadata?.wavework === tag) return { id };
      return {};
    },
    async poll(id) {
      const batch = await withClient(({ batches }) => batches.retrieve(id));
      if (!ENDED.includes(batch.status)) return undefined;
      const files = [batch.output_file_id, batch.error_file_id].filter(Boolean);
      const lines = await Promise.all(
        files.map((file) => http.lines<ResultLine>(urlUnder(baseUrl, `files/${file}/content`))),
      );
      const refusal = batch.status === "failed" ? refusalOf(batch) : undefined;
      return { results: lines.flat().flatMap(resultIn), cancelled: batch.status === "cancelled", refusal };
    },
    cancel: (id) => withClient(({ batches }) => batches.cancel(id)),
  };
}

function resultIn({ custom_id: customId, response, error }: ResultLine): Result[] {
  if (/^batch_(expired|cancelled)$/.test(error?.code ?? "")) return [];
  if (!response) return [{ customId, outcome: reportedFault({ error }) }];
  if (response.status_code !== 200) return [{ customId, outcome: reportedFault(response.body, response.status_code) }];
  return [{ customId, outcome: (source) => responsesReader(source).whole(stringifyJson(response.body)) }];
}

/** An account may have only so many tokens queued for a model. */
function refusalOf({ errors }: Batch): ModelFault {
  const error = errors?.data?.[0] ?? { message: "the batch failed" };
  const fault = reportedFault({ error }, 400);
  return error.code === "token_limit_exceeded" ? { ...fault, kind: "too_large" } : fault;
}
