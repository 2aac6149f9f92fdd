import { useMemo } from "preact/hooks";
import { markdownHtml } from "./markdown.ts";

/** Untrusted Markdown, rendered whole. */
export function Prose({ text }: { text: string }) {
  const html = useMemo(() => markdownHtml(text), [text]);
  return <div class="prose" dangerouslySetInnerHTML={{ __html: html }} />;
}
