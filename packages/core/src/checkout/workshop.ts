// What all the checkouts of one session share.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { WorkspaceOptions } from "../files/workspace-options.ts";
import { openStore, type Store } from "../git/store.ts";
import type { Placement } from "../sandbox/placement.ts";
import { type View, viewOf } from "../sandbox/sandbox-view.ts";
import { chooseMethod, type Method } from "./method.ts";
import { linkFile, mirror } from "./mirror.ts";
import type { Outside } from "./outside.ts";
import { objectFoldersOf, writeGitTemplate } from "./own-git.ts";
import { type ReadWorkspace, workspaceReader } from "./read-workspace.ts";
import { openScratch, type Scratch } from "./shelf.ts";

export interface WorkshopOptions extends WorkspaceOptions {
  /** The run's folder. */
  folder: string;
  /** Absent when commands run with no sandbox. */
  sandbox?: { network: boolean; writable: string[] };
  /** The spec's `setup` command. */
  setup?: string | string[];
}

export interface Workshop {
  options: WorkshopOptions;
  store: Store;
  scratch: Scratch;
  method: Method;
  readWorkspace: ReadWorkspace;
  /** Absent when commands run with no sandbox. */
  viewFor?(placement: Placement): View;
  /** Where a checkout's git finds the user's objects. */
  history: string[];
  /** A new path in the session's folder. */
  newPath(name: string): string;
  /** Each of these is made once for each reading of the workspace, when a command first needs it. */
  linksOf(outside: Outside): Promise<string>;
  gitTemplateOf(outside: Outside): Promise<string | undefined>;
}

/** Refuses if there is no git, or no place for checkouts. */
export async function openWorkshop(options: WorkshopOptions): Promise<Workshop> {
  const { root, folder, env, sandbox } = options;
  const store = await openStore(root, folder, env);
  const scratch = openScratch(root, folder, env);
  const method = await chooseMethod(root, env, scratch);
  const { repository } = store;
  let count = 0;
  const newPath = (name: string) => join(scratch.session, `${name}-${++count}`);
  // At the workspace's path, the checkout hides the user's `.git`. So the objects are mounted at another.
  const history = (repository ? objectFoldersOf(repository) : []).map((real) =>
    method.bwrap ? newPath("history") : real,
  );
  let view: ReturnType<typeof viewOf> | undefined;

  return {
    options,
    store,
    scratch,
    method,
    readWorkspace: workspaceReader(store, { workTree: root, index: newPath("index") }, env),
    viewFor:
      sandbox &&
      ((placement) => {
        view ??= viewOf(options, sandbox, scratch.session);
        return view(placement);
      }),
    history,
    newPath,
    linksOf: onceForEach(async (outside) => {
      const links = newPath("links");
      mkdirSync(links);
      await mirror(outside, links, linkFile);
      return links;
    }),
    gitTemplateOf: onceForEach(async () => {
      if (!repository) return undefined;
      const template = newPath("git");
      await writeGitTemplate(store, repository, template, history);
      return template;
    }),
  };
}

function onceForEach<Value>(make: (outside: Outside) => Promise<Value>): (outside: Outside) => Promise<Value> {
  const made = new WeakMap<Outside, Promise<Value>>();
  return (outside) => {
    const value = made.get(outside) ?? make(outside);
    made.set(outside, value);
    return value;
  };
}
