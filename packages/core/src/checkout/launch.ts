// Starting a command or a program in a checkout.

import { mkdirSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import type { ExecResult } from "@wavework/sdk";
import { list } from "../files/listing.ts";
import { ancestorsOf, existing } from "../files/real-path.ts";
import { explainStartError } from "../sandbox/bubblewrap.ts";
import { makeSandbox } from "../sandbox/make-sandbox.ts";
import { type Placement, unconfined } from "../sandbox/placement.ts";
import { type Launch, type Runner, runProcess } from "../sandbox/run-process.ts";
import type { View } from "../sandbox/sandbox-view.ts";
import { takeTurn } from "../sandbox/take-turns.ts";
import { firstFew } from "../text/quote.ts";
import type { Holding } from "./holding.ts";
import { movedInto } from "./moves.ts";
import type { Workshop } from "./workshop.ts";

/** Where a checkout is at a path of its own, a path into the workspace is made to lead into the checkout. */
function intoCheckout(text: string, { workspace, files }: Placement): string {
  return text
    .split(":")
    .map((part) => (`${part}/`.startsWith(`${workspace}/`) ? files + part.slice(workspace.length) : part))
    .join(":");
}

function atOwnPath(launch: Launch, placement: Placement): Launch {
  const env = Object.entries(launch.env).map(([name, value]) => [
    name,
    name === "HOME" ? value : value && intoCheckout(value, placement),
  ]);
  return { ...launch, cwd: placement.files, env: Object.fromEntries(env) };
}

/** How to start a program that keeps its home and network, and finds the checkout as its working folder. */
export function programIn({ method }: Workshop, placement: Placement, argv: string[]): { argv: string[]; cwd: string } {
  if (method.bwrap) return { argv: unconfined(method.bwrap, placement, argv), cwd: placement.workspace };
  return { argv: argv.map((word) => intoCheckout(word, placement)), cwd: placement.files };
}

/** The user's own command fails if it leaves something where that would be lost. */
export function runnerIn(holding: Holding, isUsersOwn: boolean): Runner {
  const { workshop } = holding;
  const { placement } = holding.folder;
  const { method, viewFor, options } = workshop;
  return async (given, signal) => {
    const launch = method.bwrap ? given : atOwnPath(given, placement);
    if (!viewFor) {
      const argv = method.bwrap ? unconfined(method.bwrap, placement, launch.argv) : launch.argv;
      return explainStartError(await runProcess({ ...launch, argv }, signal));
    }
    if (!isUsersOwn) return takeTurn(() => makeSandbox(viewFor(placement), options.env), launch, signal);

    const [privateHome, privateTmp] = [workshop.newPath("home"), workshop.newPath("tmp")];
    for (const folder of [privateHome, privateTmp]) mkdirSync(folder);
    const since = statSync(privateTmp).mtimeMs;
    const view = () => ({ ...viewFor(placement), privateHome, privateTmp });
    const result = await takeTurn(() => makeSandbox(view(), options.env), launch, signal);
    const left = leftInHome(privateHome, view(), placement);
    const moved = await movedInto(holding, privateTmp, since);
    for (const folder of [privateHome, privateTmp]) workshop.scratch.discard(folder);
    if (moved.length) return failedFor(`moved ${firstFew(moved, 5)} to the sandbox's private /tmp`, result);
    return left.length ? failedFor(`left ${firstFew(left, 5)} in the sandbox's private home`, result) : result;
  };
}

/** Dot-folders are caches, and the sandbox itself makes a place for each of its mounts. */
function leftInHome(folder: string, view: View, { workspace, top, shelf, gitFolders }: Placement): string[] {
  const [home = view.home] = existing(view.home);
  const mounts = [...view.covered, ...view.shown, ...view.writable, workspace, join(top, ".git"), shelf, ...gitFolders];
  const expected = new Set(mounts.map((path) => relative(home, path)));
  const onTheWay = new Set(mounts.flatMap(ancestorsOf).map((path) => relative(home, path)));
  const leftIn = (parent: string): string[] =>
    (list(join(folder, parent)) ?? []).flatMap((entry) => {
      const path = join(parent, entry.name);
      if (expected.has(path) || (entry.isDirectory() && path.startsWith("."))) return [];
      return entry.isDirectory() && onTheWay.has(path) ? leftIn(path) : [`~/${path}`];
    });
  return leftIn("");
}

function failedFor(what: string, result: ExecResult): ExecResult {
  const why = `wavework: the command ${what}, where it would be lost. To write outside the workspace, give the task \`sandbox: false\`, or list the folder under \`sandbox.writable\`\n`;
  return { ...result, code: result.code || 1, stderr: result.stderr.replace(/[^\n]$/, "$&\n") + why };
}
