import { lookup } from "node:dns";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { isIP, type LookupFunction } from "node:net";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";

/** Says whether an IP address may be connected to. */
export type AddressPolicy = (address: string) => boolean;

export interface Download {
  /** After any redirects. */
  url: URL;
  status: number;
  contentType: string;
  body: Buffer;
  /** The body goes on past the limit. */
  cut: boolean;
}

export const MAX_BODY_MB = 5;
const MAX_REDIRECTS = 5;
const HEADERS = { "user-agent": "wavework", accept: "text/*, application/json, */*;q=0.1", "accept-encoding": "gzip" };

export async function download(first: URL, allowed: AddressPolicy, signal: AbortSignal): Promise<Download> {
  let url = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const response = await request(url, allowed, signal);
    const { statusCode: status = 0, headers } = response;
    if (status < 300 || status >= 400 || !headers.location) {
      return { url, status, contentType: headers["content-type"] ?? "", ...(await bodyOf(response)) };
    }
    response.destroy();
    url = new URL(headers.location, url);
  }
  throw new Error(`it redirects more than ${MAX_REDIRECTS} times`);
}

function request(url: URL, allowed: AddressPolicy, signal: AbortSignal): Promise<IncomingMessage> {
  if (url.protocol !== "http:" && url.protocol !== "https:") throw new Error("only http and https URLs can be fetched");
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const refusal = new Error(`${host} is not a public address`);
  if (isIP(host) && !allowed(host)) throw refusal;
  // The socket connects to the very addresses that are checked here, so a name cannot change its answer in between.
  const checkedLookup: LookupFunction = (name, options, done) =>
    lookup(name, options, (error, found, family) => {
      if (error) return done(error, found, family);
      const addresses = typeof found === "string" ? [found] : found.map(({ address }) => address);
      done(addresses.every((address) => allowed(address)) ? null : refusal, found, family);
    });
  return new Promise((resolve, reject) => {
    const options = { headers: HEADERS, lookup: checkedLookup, agent: false, signal };
    (url.protocol === "https:" ? https : http).get(url, options, resolve).on("error", reject);
  });
}

async function bodyOf(response: IncomingMessage): Promise<{ body: Buffer; cut: boolean }> {
  const zipped = response.headers["content-encoding"] === "gzip";
  const stream: Readable = zipped ? pipeline(response, createGunzip(), () => {}) : response;
  const chunks: Buffer[] = [];
  let room = MAX_BODY_MB * 1024 * 1024;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    chunks.push(chunk.subarray(0, room));
    room -= chunk.length;
    if (room < 0) break;
  }
  return { body: Buffer.concat(chunks), cut: room < 0 };
}
