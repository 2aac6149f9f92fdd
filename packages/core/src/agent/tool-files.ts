// The files that tools show to their model. Few APIs take one in a tool's result, so they follow in a user's message.

import type { Message, ToolContext } from "@wavework/sdk";
import type { Attachment } from "../journal/attachment.ts";
import type { AttachmentStore } from "../material/store.ts";
import { userMessage } from "../model/parts.ts";

/** A longer PDF goes as text, which a tool can give a page at a time. */
const MOST_PAGES = 20;

/** A tool's `show`. It adds to `shown` each file that is to follow the result. */
export function showInto(
  shown: Attachment[],
  open: () => Promise<AttachmentStore>,
  signal: AbortSignal,
): ToolContext["show"] {
  return async (name, bytes) => {
    const store = await open();
    const file = await store.keep(name, Buffer.from(bytes), signal);
    const text = store.textOf(file);
    if (!file.mediaType || (text && (file.pages ?? 0) > MOST_PAGES)) return { text, attached: false };
    shown.push(file);
    return { text: `[${name} is attached after the tool results]`, attached: true };
  };
}

export const filesMessage = (store: AttachmentStore, files: Attachment[]): Message =>
  userMessage([
    { kind: "text", text: "Your tools returned these files.\n\n" },
    ...files.flatMap((file) => store.partsOf(file, { required: false })),
  ]);
