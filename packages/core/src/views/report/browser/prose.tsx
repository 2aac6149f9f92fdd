import { useMemo } from "preact/hooks";
import { plainText } from "../../plain-text.ts";
import { markdownHtml } from "./markdown.ts";

/** Untrusted Markdown, rendered whole. */
export function Prose({ text }: { text: string }) {
  // A character code such as `&#x202e;` becomes a control character only as it is rendered.
  const html = useMemo(() => plainText(markdownHtml(text)), [text]);
  return <div class="prose" dangerouslySetInnerHTML={{ __html: html }} />;
}
