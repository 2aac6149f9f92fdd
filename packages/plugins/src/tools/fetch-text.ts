import { cutPoint, PAGE_CHARS } from "./bounds.ts";
import { type AddressPolicy, type Download, download, MAX_BODY_MB } from "./download.ts";

const LIMIT_SECONDS = 30;
const ERROR_CHARS = 1000;
const TEXT_TYPE = /^$|^text\/|json|xml\b(?!formats)|javascript|yaml|toml/i;

/** A page of a URL's text. The fragment `#offset=N`, which no server sees, picks the page. */
export async function fetchText(address: string, allowed: AddressPolicy, signal: AbortSignal): Promise<string> {
  if (!URL.canParse(address)) throw new Error(`${address} is not a URL: give it whole, as in https://example.com/page`);
  const url = new URL(address);
  const timeout = AbortSignal.timeout(LIMIT_SECONDS * 1000);
  const got = await download(url, allowed, AbortSignal.any([signal, timeout])).catch((error: NodeJS.ErrnoException) => {
    signal.throwIfAborted();
    const cause = timeout.aborted ? `it took over ${LIMIT_SECONDS} seconds` : error.message || error.code;
    throw new Error(`${address} could not be fetched: ${cause}`);
  });
  const text = await textOf(got);
  if (got.status >= 300) throw new Error(`${address} answered ${got.status}: ${text?.slice(0, ERROR_CHARS) ?? ""}`);
  if (text === undefined) throw new Error(`${address} is not text (${got.contentType || "no content type"})`);

  const offset = Number(/^#offset=(\d+)$/.exec(url.hash)?.[1] ?? 0);
  const end = cutPoint(text, offset + PAGE_CHARS);
  const page = text.slice(offset, end) || "[No text]";
  url.hash = `offset=${end}`;
  if (end < text.length) return `${page}\n[${text.length - end} more characters. For them, fetch ${url}]`;
  return got.cut ? `${page}\n[Only the first ${MAX_BODY_MB} MB can be fetched.]` : page;
}

async function textOf({ url, contentType, body }: Download): Promise<string | undefined> {
  if (!TEXT_TYPE.test(contentType)) return undefined;
  const text = new TextDecoder(/charset="?([\w-]+)/i.exec(contentType)?.[1]).decode(body);
  if (text.includes("\0")) return undefined;
  if (!/html/i.test(contentType)) return text;
  const { convert } = await import("html-to-text");
  const pathRewrite = (link: string) => (URL.canParse(link, url.href) ? new URL(link, url).href : link);
  return convert(text, {
    wordwrap: false,
    limits: { maxDepth: 200 },
    selectors: [
      { selector: "a", options: { pathRewrite, hideLinkHrefIfSameAsText: true } },
      { selector: "table", format: "block" },
      { selector: "tr", format: "block", options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
      ...["td", "th"].map((selector) => ({ selector, format: "inlineSurround", options: { suffix: " | " } })),
      ...["h1", "h2", "h3", "h4", "h5", "h6"].map((selector) => ({ selector, options: { uppercase: false } })),
      ...["img", "svg", "nav", "noscript", "template"].map((selector) => ({ selector, format: "skip" })),
    ],
  });
}
