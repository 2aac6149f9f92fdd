// Where an attempt works, and the saving of what it does there.

import type { FileChange } from "@wavework/sdk";
import type { Checkout } from "../checkout/checkout.ts";
import type { Checkouts } from "../checkout/checkouts.ts";
import { Failure } from "../control/control.ts";
import { isCommand } from "../graph/traits.ts";
import { ignoredIn } from "../journal/trees.ts";
import { firstFew } from "../text/quote.ts";
import type { Files } from "../workspace/open-workspace.ts";
import type { Assignment } from "./assignment.ts";
import { checkoutOf, runsInCheckout, unmergedWorkOf } from "./checkout.ts";
import type { Flow } from "./flow.ts";
import { mergeEarly } from "./merge.ts";

/** What an attempt did to files. */
export interface FileReport {
  changed?: string[];
  leftBehind?: string[];
  /** Why the attempt has failed, whatever it reports. */
  failed?: string;
  /** Another attempt would fail in the same way. */
  final?: boolean;
}

export interface Site {
  files: Files;
  /** Its own checkout. A reader gets one only when it runs a command. */
  checkout(): Promise<Checkout>;
  /** Says that the user's own command is about to run in the checkout, so that what it changes is kept. */
  keepCommandsChanges(): Promise<void>;
  /** Journals the checkout's files, if they are the attempt's to keep. `saw` is journalled with them. */
  save(saw?: Record<string, string>): Promise<void>;
  /** Merges the unit's changes so far, runs `gate`, and goes on from the run's tree as that leaves it. */
  throughGate(gate: () => Promise<void>): Promise<void>;
  finish(): Promise<FileReport>;
}

const MOST_LEFT_BEHIND = 20;

/** The files of one who only reads: the run's tree, once there is one. */
export async function filesForReaders({ run }: Flow): Promise<Files> {
  return run.checkouts && run.journal.state.trees ? run.checkouts.forReaders() : run.workspace;
}

export async function openSite(assignment: Omit<Assignment, "site">): Promise<Site> {
  const { unit, step, place, attempt, type, equipment, wasCutShort } = assignment;
  const { flow } = unit.job;
  const { journal, workspace } = flow.run;
  const { store } = flow.run.checkouts as Checkouts;
  const { changesBetween, pathsOf } = await import("../git/trees.ts");
  const pathsBetween = async (from: string, to: string) => pathsOf(await changesBetween(store, from, to));

  let opened: Promise<Checkout> | undefined;
  const checkout = () => (opened ??= checkoutOf(unit));
  /** Set once the checkout's changes are the attempt's own: the tree from which they count. */
  let startedOn: string | undefined;
  const mergedEarly: string[] = [];

  async function keepChanges(isUsersOwn: boolean): Promise<void> {
    const own = await checkout();
    if (startedOn) return;
    startedOn = wasCutShort && attempt.work ? own.work.from : own.work.tree;
    await own.beginAttempt(isUsersOwn);
  }

  async function save(saw?: Record<string, string>): Promise<void> {
    if (!startedOn) return;
    const work = await (await checkout()).save();
    journal.emit({ type: "checkout_saved", ...place, work, saw });
  }

  /** Saves the files for the last time, without any change to a protected path. */
  async function saveAllowed(own: Checkout): Promise<FileReport> {
    await own.save();
    const refused = await own.dropProtected();
    journal.emit({ type: "checkout_saved", ...place, work: own.work });
    const changed = [...new Set([...mergedEarly, ...(await pathsBetween(startedOn as string, own.work.tree))])].sort();
    return { changed, failed: refused.length ? whyProtected(refused) : undefined };
  }

  if (equipment.writer) await keepChanges(false);
  const isInWorkspace = isCommand(flow.program.registry, step.specialist) && !runsInCheckout(unit.job, step);
  async function openFiles(): Promise<Files> {
    if (equipment.writer || (!type.waits && unmergedWorkOf(unit))) return checkout();
    return isInWorkspace ? workspace : filesForReaders(flow);
  }

  return {
    files: await openFiles(),
    checkout,
    keepCommandsChanges: () => keepChanges(!equipment.writer),
    save,
    async throughGate(gate) {
      const report = startedOn ? await saveAllowed(await checkout()) : {};
      if (report.failed) throw new Failure(report.failed);
      await mergeEarly(unit).catch((error) => {
        // Its next attempt starts from the merged files, which nothing must be saved over.
        startedOn = undefined;
        throw error;
      });
      await gate();
      if (!opened) return;
      const own = await checkoutOf(unit);
      mergedEarly.push(...(report.changed ?? []));
      if (startedOn) startedOn = own.work.tree;
    },
    async finish() {
      const own = await opened?.catch(() => undefined);
      if (!own) return {};
      if (!startedOn) {
        await own.restoreLater();
        return {};
      }
      const report = await saveAllowed(own);
      // Two levels say enough of what was touched, as in node_modules/left-pad.
      const left = new Set((await own.leftBehind()).map((path) => path.split("/", 2).join("/")));
      const { setupFailure } = own;
      const final =
        setupFailure && equipment.writer && (await (await import("./failed-setup.ts")).setupFailsOnBase(flow));
      return {
        ...report,
        failed: report.failed ?? setupFailure,
        final: final || undefined,
        leftBehind: left.size ? [...left].slice(0, MOST_LEFT_BEHIND) : undefined,
      };
    },
  };
}

export const whyProtected = (paths: string[]): string =>
  `it changed ${firstFew(paths, 10)}, which is protected: Wavework loads it, or would. That change was left out`;

/** What the run has changed, as a unit sees it, and the version of that. */
export async function diffSeenIn(
  { run }: Flow,
  checkout?: Checkout,
): Promise<{ changes: FileChange[]; version?: string }> {
  const { checkouts, journal } = run;
  if (!checkouts || !journal.state.trees) return { changes: [] };
  const { diffOf, describeRun } = await import("../checkout/diff.ts");
  const trees = await checkouts.tree.current();
  const { work } = checkout ?? {};
  const seen = work ? await checkouts.tree.carryOver(work) : undefined;
  const diff = await diffOf(checkouts.store, trees.base, seen?.tree ?? trees.tree, ignoredIn(trees));
  return {
    changes: await (diff.files.length ? diff.describe() : describeRun(checkouts.store, trees)),
    version: diff.version,
  };
}
