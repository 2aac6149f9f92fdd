// What all the checkouts of one session share.

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { paced } from "../files/pace.ts";
import type { WorkspaceOptions } from "../files/workspace-options.ts";
import { openStore, type Store } from "../git/store.ts";
import type { Placement } from "../sandbox/placement.ts";
import { type View, viewOf } from "../sandbox/sandbox-view.ts";
import { commitBase } from "./base-commit.ts";
import { contentsOf, identityOf, statIn } from "./disk-walk.ts";
import { chooseMethod, type Method } from "./method.ts";
import { linkFile, mirror } from "./mirror.ts";
import type { Outside } from "./outside.ts";
import { type History, objectFoldersOf, writeGitTemplate } from "./own-git.ts";
import { branchReader } from "./read-branch.ts";
import { type ReadWorkspace, workspaceReader } from "./read-workspace.ts";
import { openScratch, type Scratch } from "./shelf.ts";

export interface WorkshopOptions extends WorkspaceOptions {
  /** The run's folder. */
  folder: string;
  /** Absent when commands run with no sandbox. */
  sandbox?: { network: boolean; writable: string[] };
  /** The spec's `setup` command. */
  setup?: string | string[];
  /** The spec's `sandbox.env`. */
  commandEnv?: Record<string, string>;
  /** The name of the branch that the changes land on, if they do. */
  branch?: string;
  /** Where `save` writes, if not to the workspace. */
  savedIn?: string;
}

export interface Workshop {
  options: WorkshopOptions;
  store: Store;
  scratch: Scratch;
  method: Method;
  readWorkspace: ReadWorkspace;
  /** Absent when commands run with no sandbox. */
  viewFor?(placement: Placement): View;
  /** The folders of objects that a checkout's git may read, and where it finds each. */
  history: History;
  /** A new path in the session's folder. */
  newPath(name: string): string;
  /** Each of these is made once for each reading of the workspace, when a command first needs it. */
  linksOf(outside: Outside): Promise<string>;
  identitiesOf(outside: Outside): Promise<Map<string, string | undefined>>;
  gitTemplateOf(outside: Outside): Promise<string | undefined>;
  /** The same with the base as its last commit, unless the user has committed it all. */
  writersTemplateOf(outside: Outside, base: string): Promise<string | undefined>;
}

/** Refuses if there is no git, or no place for checkouts. */
export async function openWorkshop(options: WorkshopOptions): Promise<Workshop> {
  const { root, folder, env, sandbox, hidden } = options;
  const store = await openStore(root, folder, env);
  const scratch = openScratch(root, folder, env);
  const method = await chooseMethod(root, env, scratch);
  const { repository } = store;
  let count = 0;
  const newPath = (name: string) => join(scratch.session, `${name}-${++count}`);
  // At the workspace's path, the checkout hides the user's `.git`. So the objects are mounted at another.
  const baseObjects = newPath("objects");
  mkdirSync(join(baseObjects, "pack"), { recursive: true });
  // The history could give hidden files away, so there is none: the base is then the first commit.
  const usersObjects = repository && !hidden ? objectFoldersOf(repository) : [];
  const copied = new Set<string>();
  const history = (repository ? [...usersObjects, baseObjects] : []).map((from) => ({
    from,
    to: method.bwrap ? newPath("history") : from,
  }));
  const gitTemplateOf = onceForEach(async ({ branch }) => {
    if (!repository) return undefined;
    const template = newPath("git");
    await writeGitTemplate(store, repository, template, history, { landsOn: branch, isEmpty: Boolean(hidden) });
    return template;
  });
  const writersTemplates = onceForEach(() => new Map<string, Promise<string | undefined>>());
  let view: ReturnType<typeof viewOf> | undefined;

  return {
    options,
    store,
    scratch,
    method,
    readWorkspace: options.branch
      ? branchReader(store, root, options.branch)
      : workspaceReader(store, { workTree: root, index: newPath("index") }, env, hidden),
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
    identitiesOf: onceForEach(async ({ roots }) => {
      const identities = new Map<string, string | undefined>();
      const { files } = await contentsOf(root, roots.keys());
      await paced(files, (path) => void identities.set(path, identityOf(statIn(root, path))));
      return identities;
    }),
    gitTemplateOf,
    async writersTemplateOf(outside, base) {
      const [from, made] = [await gitTemplateOf(outside), writersTemplates(outside)];
      if (from && !made.has(base))
        made.set(
          base,
          commitBase(store, { from, to: newPath("git"), baseObjects, copied, history }, base, outside.large),
        );
      return made.get(base);
    },
  };
}

function onceForEach<Value>(make: (outside: Outside) => Value): (outside: Outside) => Value {
  const made = new WeakMap<Outside, Value>();
  return (outside) => {
    const value = made.get(outside) ?? make(outside);
    made.set(outside, value);
    return value;
  };
}
