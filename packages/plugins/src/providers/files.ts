// Images and PDFs, as each API takes them.

import type { FilePart, Message, ModelFault, ModelRequest } from "@wavework/sdk";
import type { Block } from "./cache-marks.ts";

const isImage = ({ mediaType }: FilePart): boolean => mediaType.startsWith("image/");

export const filesIn = (message: Message): FilePart[] =>
  ((message.role === "user" && message.parts) || []).filter((part) => part.kind === "file");

const dataUrl = ({ mediaType, data }: FilePart) => `data:${mediaType};base64,${data}`;
const named = (file: FilePart) => ({ filename: file.name.replace(/.*\//, ""), file_data: dataUrl(file) });
const source = <Type extends string>({ data, mediaType }: FilePart) =>
  ({ type: "base64", media_type: mediaType as Type, data }) as const;

export const chatFile = (file: FilePart) =>
  isImage(file)
    ? ({ type: "image_url", image_url: { url: dataUrl(file) } } as const)
    : ({ type: "file", file: named(file) } as const);

export const responsesFile = (file: FilePart) =>
  isImage(file)
    ? ({ type: "input_image", image_url: dataUrl(file), detail: "auto" } as const)
    : ({ type: "input_file", ...named(file) } as const);

export const messagesFile = (file: FilePart) =>
  isImage(file)
    ? ({ type: "image", source: source<"image/png">(file) } as const)
    : ({ type: "document", source: source<"application/pdf">(file) } as const);

/** A message's blocks, with its files in an API's own form. */
export const withFiles = <Type extends string, File>(type: Type, blocks: Block[], wireFile: (file: FilePart) => File) =>
  blocks.map(({ text, file, mark }) => (file ? { ...wireFile(file), ...mark } : { type, text, ...mark }));

const imagesIn = ({ messages }: ModelRequest) => messages.flatMap(filesIn).filter(isImage);

/** How servers say that a model cannot see. Some say it with a status that would be retried. */
const CANNOT_SEE = /^HTTP (4(00|04|15|22)|50[01]).*(image|vision|multi-?modal)/is;

export const NO_VISION = "the server says that this model has no vision";

export const refusesImages = ({ failed, begun }: ModelFault, request: ModelRequest): boolean =>
  !begun && (failed === NO_VISION || CANNOT_SEE.test(failed)) && imagesIn(request).length > 0;

/** The fault to report if the request is of no use without its images. */
export function faultWithoutImages(request: ModelRequest, why: string): ModelFault | undefined {
  const names = imagesIn(request).flatMap(({ name, required }) => (required ? name : []));
  if (!names.length) return undefined;
  return { failed: `the model did not take ${names.join(", ")}, and may not see images: ${why}`, kind: "rejected" };
}

/** Each image's text says that it was left out. */
export function withoutImages(request: ModelRequest): ModelRequest {
  const messages = request.messages.map((message): Message => {
    if (message.role !== "user" || !message.parts) return message;
    const parts = message.parts.map((part) =>
      part.kind === "file" && isImage(part) ? ({ kind: "text", text: part.text } as const) : part,
    );
    return { ...message, parts };
  });
  return { ...request, messages };
}
