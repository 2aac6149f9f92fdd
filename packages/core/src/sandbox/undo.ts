import * as fs from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { messageOf } from "../diagnostics/diagnostic.ts";
import { textAt, writeBytes } from "../files/disk.ts";
import { configKeyOf } from "../files/protected-names.ts";
import { ancestorsOf, existing, isWithin, statOf } from "../files/real-path.ts";
import type { Survey } from "./survey.ts";

/** A protected thing as it was: a file's content in base 64, a link's target, or a folder's identity. */
interface Kept {
  path: string;
  content?: string;
  mode?: number;
  link?: string;
  inode?: string;
}

/** What was protected before the commands began. It is plain data, so that it can outlive the runner. */
export interface Baseline {
  root: string;
  /** Where whatever is removed goes. Nothing is deleted, since it may be the user's own work. */
  bin: string;
  kept: Kept[];
  /** The paths that the sandbox holds read-only. A change to one is the user's, and stays. */
  held: string[];
  manifests: Record<string, { text: string; link?: string }>;
  closed: string[];
}

function describe(path: string): Kept | undefined {
  const stat = statOf(path);
  if (stat?.isSymbolicLink()) return { path, link: fs.readlinkSync(path) };
  try {
    if (stat?.isFile()) return { path, content: fs.readFileSync(path, "base64"), mode: stat.mode };
  } catch {
    // A file that cannot be read is known by its identity, like a folder.
  }
  return stat && { path, inode: String(stat.ino) };
}

/** Where it links to matters too: the target could later be given a key under its own, unguarded name. */
const manifestAt = (path: string) => ({
  text: existing(path).map(textAt).join(""),
  link: statOf(path)?.isSymbolicLink() ? fs.readlinkSync(path) : undefined,
});

export function takeBaseline(
  root: string,
  bin: string,
  survey: Survey,
  sources: string[],
  sandboxed: boolean,
): Baseline {
  const named = [...survey.fixed, ...sources];
  const links = sources.flatMap(ancestorsOf).filter((path) => statOf(path)?.isSymbolicLink());
  const real = named.flatMap(existing);
  const inRealFolder = (path: string) => existing(dirname(path)).map((folder) => join(folder, basename(path)));
  const paths = new Set([...[...links, ...named].flatMap(inRealFolder), ...real]);
  const kept = [...paths].filter((path) => isWithin(root, path)).flatMap((path) => describe(path) ?? []);
  const manifests = Object.fromEntries(survey.manifests.map((path) => [path, manifestAt(path)]));
  return { root, bin, kept, held: sandboxed ? real : [], manifests, closed: survey.closed };
}

/** A command could hide a new file in a folder that it has closed, so such folders are opened again. */
function surveyAll({ closed }: Baseline, look: () => Survey): Survey {
  const tried = new Set(closed);
  for (;;) {
    const survey = look();
    const fresh = survey.closed.filter((folder) => !tried.has(folder));
    if (fresh.length === 0) return survey;
    for (const folder of fresh) {
      tried.add(folder);
      const stat = statOf(folder);
      if (stat?.isDirectory() && stat.uid === process.getuid?.()) fs.chmodSync(folder, stat.mode | 0o500);
    }
  }
}

/** Puts back what differs from the baseline, and says what it did. */
export function undo(baseline: Baseline, look: () => Survey): string[] {
  const survey = surveyAll(baseline, look);
  const { root, bin, kept, held, manifests } = baseline;
  const done: string[] = [];

  function attempt(path: string, what: string, work: () => void): void {
    try {
      work();
      done.push(`${relative(root, path)} ${what}`);
    } catch (error) {
      done.push(`${relative(root, path)} is protected, and could not be put back: ${messageOf(error)}`);
    }
  }

  /** Clears a path, and any link or file that stands where one of its folders should. */
  function clear(path: string): void {
    const way = [path, ...ancestorsOf(path)].filter((each) => each !== root && isWithin(root, each));
    const obstacle = way.findLast((each) => each === path || statOf(each)?.isDirectory() === false) ?? path;
    if (statOf(obstacle)) {
      fs.mkdirSync(bin, { recursive: true, mode: 0o700 });
      fs.chmodSync(dirname(obstacle), fs.statSync(dirname(obstacle)).mode | 0o700);
      fs.renameSync(obstacle, join(fs.mkdtempSync(join(bin, "removed-")), `${basename(obstacle)}.removed`));
    }
    fs.mkdirSync(dirname(path), { recursive: true });
  }

  for (const path of survey.fixed.filter((path) => !kept.some((old) => old.path === path))) {
    const inode = statOf(path)?.isDirectory() && describe(path)?.inode;
    const moved = kept.find((old) => old.inode === inode && describe(old.path)?.inode !== inode);
    attempt(moved?.path ?? path, moved ? "was moved back" : "was removed", () => {
      clear(moved?.path ?? path);
      if (moved) fs.renameSync(path, moved.path);
    });
  }

  for (const old of kept) {
    if (old.inode || held.includes(old.path) || JSON.stringify(describe(old.path)) === JSON.stringify(old)) continue;
    attempt(old.path, "was restored", () => {
      clear(old.path);
      if (old.link) fs.symlinkSync(old.link, old.path);
      else {
        writeBytes(old.path, Buffer.from(old.content ?? "", "base64"));
        fs.chmodSync(old.path, old.mode ?? 0o644);
      }
    });
  }

  for (const path of new Set([...survey.manifests, ...Object.keys(manifests)])) {
    const [before, now] = [manifests[path] ?? { text: "", link: undefined }, manifestAt(path)];
    const relinked = now.link !== undefined && now.link !== before.link;
    if (!relinked && (configKeyOf(before.text) === configKeyOf(now.text) || held.includes(path))) continue;
    attempt(path, relinked ? "cannot be a link" : 'had its "wavework" key put back', () => {
      clear(path);
      writeBytes(path, now.link ? before.text : withKeyOf(before.text, now.text));
    });
  }
  return done;
}

/** The manifest `now`, with the `wavework` key of `before` and its own other changes. */
function withKeyOf(before: string, now: string): string {
  try {
    const wavework = JSON.parse(configKeyOf(before) ?? "null") ?? undefined;
    const manifest = { ...JSON.parse(now.replace(/^\ufeff/, "")), wavework };
    return `${JSON.stringify(manifest, null, /^[ \t]+/m.exec(now)?.[0] ?? 2)}\n`;
  } catch {
    return before;
  }
}
