import type { IncomingHttpHeaders } from "node:http";
import { type ModelFault, stringifyJson } from "@wavework/sdk";
import { faultKind } from "./fault-kind.ts";

const MAX_MESSAGE_CHARS = 600;
export const CHECK_BASE_URL = " (check base_url: most end in /v1)";

/** The fault in a reply whose status is not a success. */
export function httpFault(status: number, body: string, headers: IncomingHttpHeaders): ModelFault {
  if (status < 400) {
    const target = excerpt(headers.location?.split("?")[0] ?? "another address");
    const failed = `HTTP ${status}: a redirect to ${target}, which is not followed. Set base_url to the final address`;
    return { failed, kind: "rejected" };
  }
  let fault: ModelFault;
  try {
    fault = reportedFault(JSON.parse(body), status);
  } catch {
    fault = reportedFault(pageText(body), status);
  }
  if (fault.kind === "rejected" && (status === 404 || status === 405)) {
    fault.failed += CHECK_BASE_URL;
  }
  const retryAfterMs = retryAfter(headers) ?? fault.retryAfterMs;
  return retryAfterMs === undefined ? fault : { ...fault, retryAfterMs };
}

/** The fault that a server describes in a body or an event, in any of the shapes in use. */
export function reportedFault(report: unknown, httpStatus?: number): ModelFault {
  const outer = Array.isArray(report) ? report[0] : report;
  const error = field(outer, "error") ?? outer;
  const [code, type] = [field(error, "code"), field(error, "type")];
  const said = field(error, "message") ?? field(error, "detail") ?? error ?? "";
  // OpenRouter's own message is a generality, with the upstream's beside it.
  const metadata = field(error, "metadata");
  const message = [said, field(metadata, "raw")].filter(Boolean).map(asText).join(": ");
  const param = field(error, "param");
  const named = typeof param === "string" && !message.includes(param) ? ` (${param})` : "";
  // Other fields, such as Groq's failed_generation, hold a model's or a user's words, which must not decide the kind.
  const parts = [code, type, field(metadata, "error_type"), message + named, field(error, "details")];
  const words = parts.filter(Boolean).map(asText).join(" ").slice(0, 10_000);
  const status = httpStatus ?? (/^[45]\d\d$/.test(String(code)) ? Number(code) : undefined);
  const kind = faultKind(words, status);
  const detail = excerpt(`${message}${named}`);
  const failed = `${httpStatus ? `HTTP ${httpStatus}` : "the server reported an error"}${detail && `: ${detail}`}`;
  const delay = /"retryDelay":"([\d.]+)s"/.exec(words)?.[1];
  return delay ? { failed, kind, retryAfterMs: Number(delay) * 1000 } : { failed, kind };
}

/** The fault for a success whose body is no model's reply. */
export function unreadable(body: string): ModelFault {
  const what = body.startsWith("<") ? "a web page (check base_url)" : "something other than a model's reply";
  const failed = body ? `the server sent ${what}: ${excerpt(pageText(body))}` : "the server sent an empty body";
  return { failed, kind: "transient" };
}

/** A connection that drops, as a kept-alive one may at any time, is transient. One never made is unreachable. */
export function networkFault(error: NodeJS.ErrnoException, proxy?: string): ModelFault {
  const { code = "", message } = error;
  const cause = `${excerpt(message.includes(code) ? message : `${message} ${code}`)}${proxy ? `, through the proxy ${proxy}` : ""}`;
  const dropped = code === "ECONNRESET" || code === "EPIPE" || error.syscall === "read" || code.startsWith("HPE_");
  return dropped
    ? { failed: `the connection broke: ${cause}`, kind: "transient" }
    : { failed: `no connection: ${cause}`, kind: "unreachable" };
}

function retryAfter(headers: IncomingHttpHeaders): number | undefined {
  const after = headers["retry-after"] || undefined;
  const readings = [
    Number(headers["retry-after-ms"] || undefined),
    Number(after) * 1000,
    Date.parse(after ?? "") - Date.now(),
  ];
  const ms = readings.find(Number.isFinite);
  return ms === undefined ? undefined : Math.max(0, ms);
}

const field = (value: unknown, name: string): unknown => (value as Record<string, unknown> | null | undefined)?.[name];
const asText = (value: unknown) => (typeof value === "string" ? value : stringifyJson(value));

/** An HTML page is known by its title. */
function pageText(body: string): string {
  const start = body.slice(0, 10_000);
  if (!start.trimStart().startsWith("<")) return start;
  return /<title[^<>]*>([^<]+)/i.exec(start)?.[1] ?? start.replace(/<[^<>]*>/g, " ");
}

/** Cuts between words: half of a key that a server echoed would escape redaction. */
function excerpt(text: string): string {
  const line = text.replace(/\s+/g, " ").trim();
  if (line.length <= MAX_MESSAGE_CHARS) return line;
  return `${line.slice(0, MAX_MESSAGE_CHARS).replace(/[^ ,"]*$/, "")}…`;
}
