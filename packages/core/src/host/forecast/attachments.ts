// What a step's `attach` adds to its request.

import { messageOf } from "../../diagnostics/diagnostic.ts";
import type { Program } from "../../graph/program.ts";
import type { Scope, Step } from "../../graph/task.ts";
import { plainText } from "../../material/store.ts";
import { fileTokens } from "../../model/files.ts";
import { createRoutes } from "../../model/routes.ts";
import { formatOf } from "../../spec/file-formats.ts";
import type { Env } from "../../spec/secrets.ts";
import { withAnyKeys } from "../known-prices.ts";
import type { FilesAhead } from "./files-ahead.ts";
import { CHARS_A_TOKEN, holdsUnknown, knownText } from "./unknown.ts";

export interface AttachmentsAhead {
  /** The tokens of those files of the step that can be read now. */
  tokensOf(task: string, program: Program, step: Step, scope: Scope): Promise<number>;
  /** By task, why the first of its files that could not be counted was not. */
  uncounted: Map<string, string>;
}

interface Size {
  textTokens: number;
  /** Present for an image or a PDF. */
  whole?: { mediaType: string; width?: number; height?: number; pages?: number };
}

export function openAttachmentsAhead(files: FilesAhead, env: Env): AttachmentsAhead {
  const routes = createRoutes(env, false);
  const sizes = new Map<string, Promise<Size>>();
  const uncounted = new Map<string, string>();

  async function tokensOfFile(path: string, program: Program, tier: string): Promise<number> {
    const size = sizes.get(path) ?? files.bytesOf(path).then((bytes) => sizeOf(path, Buffer.from(bytes)));
    sizes.set(path, size);
    const { textTokens, whole } = await size;
    if (!whole) return textTokens;
    const { model, takes } = await routes.to(withAnyKeys(program), tier);
    return textTokens + (takes?.(whole.mediaType) ? fileTokens(model, whole) : 0);
  }

  return {
    uncounted,
    async tokensOf(task, program, { attach = [], tier }, scope) {
      const tokens = new Map<string, number>();
      for (const pattern of attach) {
        try {
          if (holdsUnknown(knownText(pattern, scope))) throw new Error("only the run can tell its path");
          for (const path of await files.find(pattern, scope))
            tokens.set(path, await tokensOfFile(path, program, tier));
        } catch (error) {
          if (!uncounted.has(task)) uncounted.set(task, messageOf(error));
        }
      }
      return [...tokens.values()].reduce((sum, each) => sum + each, 0);
    },
  };
}

async function sizeOf(name: string, bytes: Buffer): Promise<Size> {
  const format = formatOf(name, bytes);
  const content = format
    ? await (await import("../../material/parser.ts")).parse({ kind: format.kind, bytes }, new AbortController().signal)
    : plainText(name, bytes);
  if ("failed" in content) throw new Error(`${name} ${content.failed}`);
  const { text, ...measures } = content;
  const mayGoWhole = format?.kind === "image" || format?.kind === "pdf";
  return {
    textTokens: Math.ceil(text.length / CHARS_A_TOKEN),
    whole: mayGoWhole ? { mediaType: format.mediaType, ...measures } : undefined,
  };
}
