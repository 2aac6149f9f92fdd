import type { Files } from "../workspace/open-workspace.ts";

/** These files as one who cannot write sees them. */
export const readerFor = (files: Files, task: string) => files.visit({ task, writer: false, seen: new Map() });
