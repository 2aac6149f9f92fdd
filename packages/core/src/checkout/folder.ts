// A folder that holds a tree. It serves one checkout after another, so that each costs only what differs.
import { cpSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { existing } from "../files/real-path.ts";
import { listOthers, type Site } from "../git/snapshot.ts";
import { isDiskFull } from "../journal/disk-full.ts";
import type { Placement } from "../sandbox/placement.ts";
import { copiesIn } from "./copies.ts";
import { isExactCopy } from "./exact-copy.ts";
import { addOverlayFolders } from "./method.ts";
import type { Outside } from "./outside.ts";
import { overlayUnder } from "./overlay.ts";
import { gitBinds, linkRestOfRepository } from "./own-git.ts";
import type { Underlay } from "./underlay.ts";
import type { Workshop } from "./workshop.ts";

export interface Folder {
  readonly placement: Placement;
  readonly site: Site;
  /** The ignored files are copied into it, though the machine may have overlays. */
  readonly isWhole: boolean;
  underlay: Underlay;
  /** Whether commands can run in it, with its ignored files in place. */
  hasIgnoredFiles: boolean;
  /** Identifies the checkout that is using it now. */
  holder?: object;
  /** Makes it hold this tree, and nothing that an earlier user left. */
  reset(tree: string, outside: Outside): Promise<void>;
  /** Makes the tree's files be as in this tree, and leaves all others. */
  switchTo(tree: string): Promise<void>;
  provideIgnored(outside: Outside): Promise<void>;
  /** Gives it a copy of this `.git`, unless it has one already. */
  useGit(template: string | undefined): void;
}

export function createFolder(workshop: Workshop, isWhole: boolean): Folder {
  const { store, scratch, method, options, history } = workshop;
  const { repository } = store;
  const path = workshop.newPath("checkout");
  const top = repository?.top ?? options.root;
  const copy = join(path, "files", basename(top) || "root");
  const files = join(copy, repository?.prefix ?? "").replace(/\/$/, "");
  const placement: Placement = {
    workspace: options.root,
    top,
    folder: path,
    copy,
    files,
    shelf: scratch.shelf,
    gitFolders: repository ? [...new Set([repository.commonFolder, repository.gitFolder].flatMap(existing))] : [],
    binds: [],
    overlay: isWhole ? undefined : method.overlay,
  };
  const site = { workTree: files, index: join(path, "index") };
  const newUnderlay = () =>
    placement.overlay && method.bwrap ? overlayUnder(placement, method.bwrap, workshop.linksOf) : copiesIn(placement);
  /** The ignored files that it was last given. */
  let providedWith: Outside | undefined;
  /** The templates that its `.git` and its spare one were copied from. The spare is kept for the next checkout. */
  let gitFrom: string | undefined;
  let spareGitFrom: string | undefined;
  const [git, spareGit] = [join(copy, ".git"), join(path, "spare-git")];
  let exists = false;

  function makeEmpty(): void {
    scratch.discard(path);
    addOverlayFolders(path, files);
    if (repository && !method.bwrap) linkRestOfRepository(repository, copy);
    if (repository)
      placement.binds = gitBinds(repository, path, copy, history).filter(({ writable }) => method.bwrap || !writable);
    folder.underlay = newUnderlay();
    providedWith = undefined;
    [gitFrom, spareGitFrom] = [undefined, undefined];
    exists = true;
  }

  /** Most commands leave `.git` as it was, and comparing it is far quicker than copying it again. */
  function putGitAway(): void {
    if (gitFrom && isExactCopy(gitFrom, git)) {
      rmSync(spareGit, { recursive: true, force: true });
      renameSync(git, spareGit);
      spareGitFrom = gitFrom;
    } else rmSync(git, { recursive: true, force: true });
    gitFrom = undefined;
  }

  /** Returns false if it is easier to start again, as when a command has left a folder that cannot be written. */
  async function tidy(tree: string, outside: Outside): Promise<boolean> {
    if (!exists || (providedWith && providedWith !== outside)) return false;
    try {
      putGitAway();
      await folder.switchTo(tree);
      return await folder.underlay.clear(await listOthers(store, site));
    } catch (error) {
      if (isDiskFull(error)) throw error;
      return false;
    }
  }

  const folder: Folder = {
    placement,
    site,
    isWhole,
    underlay: newUnderlay(),
    hasIgnoredFiles: false,
    async reset(tree, outside) {
      folder.hasIgnoredFiles = false;
      if (await tidy(tree, outside)) return;
      makeEmpty();
      await folder.switchTo(tree);
    },
    async switchTo(tree) {
      mkdirSync(files, { recursive: true });
      await store.git(["read-tree", "--reset", "-u", tree], site);
    },
    async provideIgnored(outside) {
      providedWith = outside;
      await folder.underlay.provide(outside);
      folder.hasIgnoredFiles = true;
    },
    useGit(template) {
      if (!template || template === gitFrom) return;
      rmSync(git, { recursive: true, force: true });
      if (template === spareGitFrom) {
        renameSync(spareGit, git);
        spareGitFrom = undefined;
      } else cpSync(template, git, { recursive: true });
      gitFrom = template;
    },
  };
  return folder;
}
