import { join } from "node:path";
import { programFromText } from "../compile/load-program.ts";
import { diskFiles } from "../compile/program-parts.ts";
import { createProblems, unlessRefused } from "../diagnostics/problems.ts";
import { queueAddress } from "../fanout/queue/address.ts";
import { serveQueue, type WorkerSetup } from "../fanout/queue/worker.ts";
import { realWorkspace } from "../host/engine.ts";
import { asMap } from "../spec/values.ts";
import { loadOptions } from "./load.ts";

export interface WorkerOptions extends Pick<WorkerSetup, "signal" | "tell"> {
  queue: string;
  workspace?: string;
  concurrency?: number;
  allowCommands?: boolean;
  allowFiles?: boolean;
}

/** Runs rows from a queue until `signal` aborts, with the config that the workspace has. */
export async function runWorker(options: WorkerOptions): Promise<void> {
  const { allowCommands, allowFiles, signal, tell } = options;
  const root = realWorkspace(options.workspace);
  const loading = loadOptions({ concurrency: options.concurrency });
  const address = queueAddress(options.queue, loading.env);
  const problems = createProblems();
  const found = unlessRefused(problems, await diskFiles.config(root, problems));
  // Specialists come with each batch.
  const config =
    found === "none" ? undefined : { file: found.at.source.file, value: { ...asMap(found.value), specialists: {} } };
  const home = await programFromText(
    { file: join(root, "worker"), text: "tasks: [{ prompt: none }]", config },
    loading,
  );
  const permissions = { ...loading, root, home, allowCommands, allowFiles };
  await serveQueue({ address, permissions, concurrency: home.limits.concurrency, signal, tell });
}
