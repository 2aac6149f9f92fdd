// What models are shown of files, kept once by hash: HASH.json has the text, and HASH.png or the like has the file.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Part } from "@wavework/sdk";
import { createSlots } from "../control/slots.ts";
import { messageOf } from "../diagnostics/diagnostic.ts";
import { MAX_FILE_BYTES, readBytes, writeBytes } from "../files/disk.ts";
import type { Attachment } from "../journal/attachment.ts";
import { type Format, formatOf, formatOfType } from "../spec/file-formats.ts";
import { textOf } from "../workspace/guarded-files.ts";
import { type Content, checkLength } from "./content.ts";
import type { ParserAnswer } from "./parser-main.ts";

export interface AttachmentStore {
  /** Reads a file and stores it. Throws, naming it, if it cannot be used. */
  keep(name: string, bytes: Buffer, signal: AbortSignal): Promise<Attachment>;
  has(attachment: Attachment): boolean;
  textOf(attachment: Attachment): string;
  /** An attachment as a model gets it. With `required`, an image or a scan must not be left out. */
  partsOf(attachment: Attachment, options: { required: boolean }): Part[];
}

type Stored = Content & Pick<Attachment, "mediaType">;

export const hashOf = (bytes: Uint8Array): string => createHash("sha256").update(bytes).digest("hex");

const FOLDER = "attachments";
const fileOf = (hash: string, mediaType?: string) => `${hash}${formatOfType(mediaType)?.endings[0]}`;

/** Where an image, or a PDF that goes whole, is kept. */
export const storedFile = (parent: string, hash: string, mediaType?: string): string =>
  join(parent, FOLDER, fileOf(hash, mediaType));

/** There is one parser for the whole process. */
const parserTurns = createSlots(1);

/** `parent` is a real path. `redact` is applied to a text before it is stored. */
export function openAttachmentStore(parent: string, redact: (text: string) => string): AttachmentStore {
  const folder = join(parent, FOLDER);
  if (mkdirSync(folder, { recursive: true, mode: 0o700 })) writeBytes(join(folder, ".gitignore"), "*\n");
  const load = (file: string) => readBytes(join(folder, file), `the stored attachment ${file}`, MAX_FILE_BYTES);
  const has = (hash: string) => existsSync(join(folder, `${hash}.json`));
  const stored = (hash: string): Stored => JSON.parse(load(`${hash}.json`).toString());

  /** Why a file could not be parsed, by its kind and hash, so that the items which share it don't each wait to learn. */
  const faults = new Map<string, { failed: string }>();

  function write(name: string, bytes: Buffer, hash: string, content: ParserAnswer, format?: Format): void {
    if ("failed" in content) throw new Error(`${name} ${content.failed}`);
    const text = redact(content.text);
    // Only text can be redacted, so a PDF in which a secret was found goes as that.
    const goesWhole = format?.kind === "image" || (format?.kind === "pdf" && text === content.text);
    const mediaType = goesWhole ? format.mediaType : undefined;
    if (goesWhole) writeBytes(join(folder, fileOf(hash, mediaType)), bytes);
    writeBytes(join(folder, `${hash}.json`), JSON.stringify({ ...content, text, mediaType } satisfies Stored));
  }

  async function add(name: string, bytes: Buffer, hash: string, signal: AbortSignal): Promise<void> {
    const format = formatOf(name, bytes);
    if (has(hash)) return;
    if (!format) return write(name, bytes, hash, plainText(name, bytes));
    const { kind } = format;
    await parserTurns.take();
    try {
      // An item that had its turn earlier may have brought the same file.
      if (has(hash)) return;
      const key = `${kind} ${hash}`;
      const content = faults.get(key) ?? (await (await import("./parser.ts")).parse({ kind, bytes }, signal));
      if ("failed" in content) faults.set(key, content);
      write(name, bytes, hash, content, format);
    } finally {
      parserTurns.release();
    }
  }

  return {
    async keep(name, bytes, signal) {
      const hash = hashOf(bytes);
      await add(name, bytes, hash, signal);
      const { text: _, ...facts } = stored(hash);
      return { name, hash, bytes: bytes.length, ...facts };
    },
    has: ({ hash }) => has(hash),
    textOf: ({ hash }) => stored(hash).text,
    partsOf({ name, hash }, { required }) {
      const { text, mediaType, ...size } = stored(hash);
      // An earlier session, or another batch, may have stored it before one of its words was a secret.
      const content: Part =
        mediaType && redact(text) === text
          ? {
              kind: "file",
              name,
              mediaType,
              data: load(fileOf(hash, mediaType)).toString("base64"),
              text: text || "[Left out: it has no text, and this model cannot see it. Do not guess at what it shows.]",
              ...size,
              ...(required && !text && { required }),
            }
          : { kind: "text", text: text || "[The file is empty.]" };
      const opening = `<attachment name=${JSON.stringify(name)}>\n`;
      return [{ kind: "text", text: opening }, content, { kind: "text", text: "\n</attachment>\n\n" }];
    },
  };
}

export function plainText(name: string, bytes: Buffer): ParserAnswer {
  const text = textOf(bytes, name).replace(/^\ufeff/, "");
  try {
    checkLength(text.length);
    return { text };
  } catch (error) {
    return { failed: messageOf(error) };
  }
}
