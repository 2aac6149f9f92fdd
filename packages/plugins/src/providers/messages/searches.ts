import type { ModelReply, ModelRequest } from "@wavework/sdk";
import { noteSearches } from "../web-search.ts";
import type { ReplyBlock, WholeMessage } from "./reply.ts";

/** A reply's text. What a model says before a search or a pause is a paragraph of its own, and no part of an answer in JSON. */
export function textAround(blocks: ReplyBlock[], { format, messages }: ModelRequest): string {
  const last = messages.at(-1);
  const beforePause = last?.role === "assistant" ? last.text : "";
  const stretches = [beforePause, ""];
  for (const block of blocks) {
    if (block.type === "web_search_tool_result") stretches.push("");
    else if (block.type === "text") stretches[stretches.length - 1] += block.text;
  }
  return stretches
    .slice(format ? -1 : 0)
    .filter(Boolean)
    .join("\n\n");
}

export function readSearches(reply: ModelReply, { content, usage }: WholeMessage): void {
  // A search that failed has an error in place of its list, and is not billed.
  const results = content.flatMap((block) =>
    block.type === "web_search_tool_result" && Array.isArray(block.content) ? [block.content] : [],
  );
  const citations = content.flatMap((block) => (block.type === "text" && block.citations) || []);
  noteSearches(reply, {
    count: usage?.server_tool_use?.web_search_requests ?? results.length,
    cited: citations.flatMap((each) =>
      each.type === "web_search_result_location" ? { url: each.url, title: each.title ?? undefined } : [],
    ),
    found: results.flat(),
  });
}
