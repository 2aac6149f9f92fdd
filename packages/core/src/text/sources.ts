// The web pages that an answer rests on, as a list below it.

import type { WebSource } from "@wavework/sdk";
import { gist } from "./quote.ts";

const TITLE_CHARS = 120;

/** Each page once. Strangers wrote these, so only web addresses are kept, and a title loses what could be markup. */
export function distinctSources(sources: Iterable<WebSource>): WebSource[] {
  const byUrl = new Map<string, WebSource>();
  for (const source of sources) {
    if (!/^https?:\/\//i.test(source.url) || !URL.canParse(source.url)) continue;
    const url = new URL(source.url).href;
    const title = gist((source.title ?? "").replace(/[\p{Cc}\p{Cf}\s<>[\]`]+/gu, " ").trim(), TITLE_CHARS);
    if (!byUrl.get(url)?.title) byUrl.set(url, title ? { url, title } : { url });
  }
  return [...byUrl.values()];
}

export const sourceLine = ({ url, title }: WebSource): string => (title ? `- ${title}: <${url}>` : `- <${url}>`);

/** The text, and below it those of the sources whose addresses it doesn't give. */
export function withSources(text: string, sources: Iterable<WebSource>): string {
  const lines = distinctSources(sources)
    .filter(({ url }) => !givesAddress(text, url))
    .map(sourceLine);
  return lines.length ? `${text.trimEnd()}\n\nSources:\n${lines.join("\n")}` : text;
}

/** An address may also be the start of a longer one. */
const givesAddress = (text: string, url: string): boolean =>
  text
    .split(url)
    .slice(1)
    .some((rest) => /^[.,;:]?(?:$|[\s>)\]"'])/.test(rest));
