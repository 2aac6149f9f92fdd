import { appendFileSync, mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { FileChange } from "@wavework/sdk";
import { textAt } from "../files/disk.ts";
import { type FileState, inspect, sameState } from "../files/file-state.ts";
import { isIgnored } from "../files/ignore-rules.ts";
import { paced } from "../files/pace.ts";
import type { WorkspaceOptions } from "../files/run-workspace.ts";
import { walk } from "../files/walk.ts";
import { type Found, openSnapshot, reachable } from "./snapshot.ts";

/** A write by a task's tool or, with a null `task`, by a `save`. */
interface Write {
  task: string | null;
  path: string;
  before?: string;
  after: string;
  /** The file counts as found like this, or as absent if null: it was ignored until now, or a person has changed it. */
  found?: Found | null;
}

type Files = Map<string, FileState>;
export type Changes = Awaited<ReturnType<typeof trackChanges>>;

/** Knows what has changed since the run began, and who changed it. All that a resume needs is kept in `runFolder`. */
export async function trackChanges(options: WorkspaceOptions, runFolder: string) {
  const { root } = options;
  mkdirSync(join(runFolder, "found"), { recursive: true, mode: 0o700 });
  const folder = realpathSync.native(join(runFolder, "found"));
  const snapshot = await openSnapshot(options, folder);
  const { found, pinned, rules } = snapshot;
  const log = join(folder, "writes.jsonl");
  const writes: Write[] = [];
  for (const write of readLog(log)) note(write);
  let latest: Files = new Map(found);

  function note(write: Write): void {
    writes.push(write);
    if (write.found !== undefined) pinned.add(write.path);
    if (write.found) found.set(write.path, write.found);
    else if (write.found === null) found.delete(write.path);
  }

  function append(write: Write): void {
    appendFileSync(log, `\n${JSON.stringify(write)}`, { mode: 0o600 });
    note(write);
  }

  const scan = shared(async () => {
    const { files, links } = await walk(root, rules);
    const now: Files = new Map();
    const look = (path: string) => {
      const { state } = inspect(root, path, latest.get(path));
      if (state) now.set(path, state);
    };
    await paced(files.concat(links), look);
    const covered = new Set(pinned);
    await paced(reachable(root, covered), look);
    latest = now;
    /** A file that was pinned after this scan is taken to have been as it was then found. */
    const stateOf = (path: string) =>
      now.get(path) ?? (pinned.has(path) && !covered.has(path) ? found.get(path) : undefined);
    return { paths: now, stateOf };
  });

  return {
    /** Notes a write, and only then does it: a kill in between must not lose an ignored file's first content. */
    record(task: string | null, path: string, after: string, write: () => void): void {
      const entry: Write = { task, path, before: inspect(root, path).state?.digest, after };
      if (task !== null && !pinned.has(path) && isIgnored(rules, path)) entry.found = snapshot.keep(path) ?? null;
      append(entry);
      write();
    },

    adopt(paths: string[]): void {
      for (const path of paths) {
        const found = snapshot.keep(path) ?? null;
        append({ task: null, path, after: "", found });
      }
    },

    /** Who gave a file this content. Undefined if no tool or `save` did. */
    authorOf(path: string, digest: string): Write["task"] | undefined {
      const last = writes.findLast((write) => write.path === path);
      return last?.after === digest ? last.task : undefined;
    },

    watchWrites(task: string): () => string[] {
      const mark = writes.length;
      return () =>
        writes
          .slice(mark)
          .flatMap((write) => (write.task === task && write.before !== write.after ? [write.path] : []));
    },

    async watch(task: string): Promise<() => Promise<string[]>> {
      const mark = writes.length;
      const start = await scan();
      return async () => {
        const end = await scan();
        const since = writes.slice(mark);
        return differing([start.paths, end.paths, pinned], start.stateOf, end.stateOf).filter((path) => {
          const here = since.filter((write) => write.path === path);
          return !othersExplain(task, here, start.stateOf(path), end.stateOf(path));
        });
      };
    },

    async diff(): Promise<FileChange[]> {
      const now = await scan();
      const paths = differing([found, now.paths], (path) => found.get(path), now.stateOf);
      if (paths.length === 0) return [];
      const { describeChange } = await import("./patch.ts");
      const contents = await snapshot.contents(paths.flatMap((path) => found.get(path) ?? []));
      const changes: FileChange[] = [];
      await paced(paths, (path) => {
        const first = found.get(path);
        const { state, bytes } = now.paths.has(path) ? inspect(root, path) : {};
        if (sameState(first, state)) return;
        const before = first && { ...first, bytes: contents.get(first.digest) };
        changes.push(describeChange(path, rules.prefix, before, state && { ...state, bytes }));
      });
      return changes;
    },
  };
}

type StateOf = (path: string) => FileState | undefined;

function differing(sets: { keys(): Iterable<string> }[], before: StateOf, after: StateOf): string[] {
  const paths = new Set<string>();
  for (const set of sets) for (const path of set.keys()) if (!sameState(before(path), after(path))) paths.add(path);
  return [...paths].sort();
}

/** Whether the writes of others lead all the way from a file's one state to the other. */
function othersExplain(task: string, writes: Write[], start?: FileState, end?: FileState): boolean {
  if (!end || (start && start.mode !== end.mode) || writes.some((write) => write.task === task)) return false;
  const known = new Set([start?.digest, ...writes.map(({ after }) => after)]);
  return known.has(end.digest) && writes.every(({ before }) => known.has(before));
}

/** A line that a kill cut short is dropped: its write never happened. */
function readLog(file: string): Write[] {
  return textAt(file)
    .split("\n")
    .flatMap((line) => {
      try {
        return [JSON.parse(line) as Write];
      } catch {
        return [];
      }
    });
}

/** Callers share one run of `work`, but never one that began before they asked. */
function shared<T>(work: () => Promise<T>): () => Promise<T> {
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<T> | undefined;
  return () => {
    next ??= running.then(() => {
      next = undefined;
      return work();
    });
    running = next.catch(() => {});
    return next;
  };
}
