import { existsSync, renameSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { awaitRecovery, baselineFileOf, recover } from "../../packages/core/src/sandbox/recovery.ts";
import { surveyor } from "../../packages/core/src/sandbox/survey.ts";
import { takeBaseline } from "../../packages/core/src/sandbox/undo.ts";
import { project } from "../support/project.ts";

/** A workspace as a runner leaves it when it is killed after a command has written a config. */
function killed() {
  const p = project({ "work/.wavework/runs/one/events.jsonl": "" });
  const root = p.path("work");
  const folder = `${root}/.wavework/runs/one`;
  writeFileSync(
    baselineFileOf(folder),
    JSON.stringify(takeBaseline(root, `${folder}/undone`, surveyor(root)(), [], true)),
  );
  p.write({ "work/wavework.config.js": "" });
  return { ...p, root, folder, planted: () => existsSync(`${root}/wavework.config.js`) };
}

test("a resume waits for the watchdog", async () => {
  const { root, folder, planted } = killed();
  const seen = awaitRecovery(root, folder, 60_000).then(planted);
  await new Promise(setImmediate);
  recover(root, folder);
  expect(await seen).toBe(false);
});

test("with no watchdog left, a resume undoes the change and says so, once", async () => {
  const { root, folder, planted } = killed();
  await expect(awaitRecovery(root, folder, 0)).rejects.toThrow("wavework.config.js was removed");
  expect(planted()).toBe(false);
  await expect(awaitRecovery(root, folder, 0)).resolves.toBeUndefined();
});

test("a run's folder that was copied elsewhere leaves its first workspace alone", async () => {
  const { path, write, root, planted } = killed();
  write({ "other/file": "" });
  renameSync(`${root}/.wavework`, path("other/.wavework"));
  await awaitRecovery(path("other"), path("other/.wavework/runs/one"), 0);
  expect(planted()).toBe(true);
});
