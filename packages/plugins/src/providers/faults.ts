import type { IncomingHttpHeaders } from "node:http";
import type { ModelFault } from "@wavework/sdk";

type Kind = ModelFault["kind"];

const MAX_MESSAGE_CHARS = 600;

/**
 * What an error's own words say, which beats its status: servers send a spent quota as 400, 402 or 429, and an
 * oversized prompt as 400, 413, 429 or 500. The first match wins. "Quota" alone also names limits of a minute.
 */
const BY_WORDS: [Kind, RegExp][] = [
  [
    "quota",
    /insufficient_quota|credit_balance_exhausted|(usage|spend)_limit_exceeded|billing_(error|hard_limit|not_active)|credit balance is too low|insufficient (balance|credits)|reached your specified .*usage limits|"quotaId":"\w*PerDay/i,
  ],
  [
    "too_large",
    /context_length_exceeded|exceed_context_size_error|request[_ ]too[_ ]large|maximum context length|(prompt|input) is too long|exceeds the (available )?context (size|window|length)|input token count.{0,40}exceeds|longer than the maximum model length/i,
  ],
  [
    "unknown_model",
    /model_not_found|model_decommissioned|DeploymentNotFound|model not exist|not a valid model|(invalid|unknown) model\b|\bmodels?[ /]\S+ (is |was )?(not found|does not exist)/i,
  ],
  ["auth", /invalid_api_key|authentication_error|API_KEY_INVALID|API key (not valid|expired)|pass a valid API key/i],
  ["rate_limit", /rate_limit_(exceeded|error)|too_many_requests|slow_down/i],
  ["transient", /tool_use_failed|json_validate_failed|overloaded_error/],
  ["rejected", /content_filter|(content|bio|cyber)_policy|invalid_prompt|data_residency_mismatch|requires moderation/i],
];

function byStatus(status: number | undefined, words: string): Kind {
  if (status === undefined) return /invalid_request/.test(words) ? "rejected" : "transient";
  if (status === 401 || status === 403) return "auth";
  if (status === 402) return "quota";
  if (status === 404 && /\bmodel\b/i.test(words)) return "unknown_model";
  if (status === 407) return "unreachable";
  if (status === 413) return "too_large";
  if (status === 429) return "rate_limit";
  return [408, 409, 425, 498, 499].includes(status) || (status >= 500 && status !== 501) ? "transient" : "rejected";
}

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
    fault.failed += " (check base_url: most end in /v1)";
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
  const message = [said, field(field(error, "metadata"), "raw")].filter(Boolean).map(asText).join(": ");
  // Other fields, such as Groq's failed_generation, hold a model's words, which must not decide the kind.
  const words = `${code} ${type} ${message} ${asText(field(error, "details") ?? "")}`.slice(0, 10_000);
  const status = httpStatus ?? (/^[45]\d\d$/.test(String(code)) ? Number(code) : undefined);
  const kind = BY_WORDS.find(([, pattern]) => pattern.test(words))?.[0] ?? byStatus(status, words);
  const param = field(error, "param");
  const named = typeof param === "string" && !message.includes(param) ? ` (${param})` : "";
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
const asText = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));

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
