// Before 0.12, bubblewrap follows links on the way to a mount point. These tests look at what it is asked to mount.
import * as fs from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { findProgram } from "../support/programs.ts";
import { project } from "../support/project.ts";
import { open, SANDBOX } from "../support/workspace.ts";

const [bwrap, unshare] = ["bwrap", "unshare"].map(findProgram);

/** Runs a script, and then stays until it is released. */
async function hold(p, exec, script = ":") {
  const ended = exec(`${script}; touch started; until [ -e go ]; do sleep 0.02; done; touch ended`);
  await vi.waitUntil(() => fs.existsSync(p.path("started")), 30_000);
  return () => {
    p.write({ go: "" });
    return ended;
  };
}

async function mountPointsBelow(folder, exec) {
  const table = (await exec(["cat", "/proc/self/mountinfo"])).stdout.trim().split("\n");
  const paths = table.map((line) => line.split(" ")[4]);
  return [...new Set(paths.filter((path) => path.startsWith(`${folder}/`)))];
}

describe.skipIf(!bwrap)("mounts below a writable folder", () => {
  test("have a mount point for each folder on the way, and no link, in a writable home too", async () => {
    const p = project({ "work/a/b/.env": "", ".local/share/pnpm/x": "", ".config/gh/hosts": "", "kits/nvm/x": "" });
    fs.symlinkSync("kits/nvm", p.path(".nvm"));
    const sandbox = { network: false, writable: ["~"] };
    const { exec } = await open(p.path("work"), { sandbox, env: { HOME: p.dir } });
    const points = await mountPointsBelow(p.dir, exec);
    expect(points).toEqual(expect.arrayContaining(["work/a/b/.env", ".local/share/pnpm", ".config/gh"].map(p.path)));
    for (const point of points) expect([p.dir, ...points]).toContain(dirname(point));
    expect((await exec("ls ~/.nvm/")).stdout).toBe("x\n");
  });

  test("leave out a path that has become a link since the run began", async () => {
    const p = project({ ".git/HEAD": "", "other/HEAD": "" });
    const { exec } = await open(p.dir, { sandbox: SANDBOX });
    await exec("true");
    fs.rmSync(p.path(".git"), { recursive: true });
    fs.symlinkSync("other", p.path(".git"));
    expect(await mountPointsBelow(p.dir, exec)).toEqual(["other", ".wavework"].map(p.path));
  });

  test("that are the same let commands run side by side", async () => {
    const p = project({ "app/.env": "hush" });
    const { exec } = await open(p.dir, { sandbox: SANDBOX });
    const release = await hold(p, exec, "mkdir fresh");
    expect((await exec("cat app/.env; test ! -e ended")).code).toBe(0);
    await release();
  });

  test.each([
    ["the running command made", "mkdir new; echo hush > new/.env", "new/.env", () => {}],
    ["the user made meanwhile", ":", "new/.env", (p) => p.write({ "new/.env": "hush" })],
    ["the user replaced meanwhile", ":", ".env", (p) => fs.renameSync(p.path("draft"), p.path(".env"))],
  ])("wait for a command that could replace them: a .env that %s", async (_, script, secret, meanwhile) => {
    const p = project({ ".env": "old", draft: "hush" });
    const { exec } = await open(p.dir, { sandbox: SANDBOX });
    const release = await hold(p, exec, script);
    meanwhile(p);
    const later = exec(`cat ${secret}; ls ended`);
    await anotherWorkspaceRunsCommands();
    await release();
    expect((await later).stdout).toBe("ended\n");
  });

  test("wait for a command of another run in the same process", async () => {
    const p = project();
    const [one, two] = await Promise.all(["one", "two"].map((run) => open(p.dir, { sandbox: SANDBOX, run })));
    const release = await hold(p, one.exec, "touch .env");
    const later = two.exec("ls ended");
    await anotherWorkspaceRunsCommands();
    await release();
    expect((await later).stdout).toBe("ended\n");
  });

  test("are never made for a command that is aborted while it waits", async () => {
    const p = project();
    const { exec, execUntil } = await open(p.dir, { sandbox: SANDBOX });
    const release = await hold(p, exec, "touch .env");
    const abort = new AbortController();
    const later = execUntil("touch ran", abort.signal);
    await anotherWorkspaceRunsCommands();
    abort.abort(new Error("enough"));
    await expect(later).rejects.toThrow("enough");
    await release();
    expect(fs.existsSync(p.path("ran"))).toBe(false);
  });

  test.skipIf(!unshare)("cannot be left behind in a new namespace", async () => {
    const { exec } = await open(project().dir, { sandbox: SANDBOX });
    expect((await exec([unshare, "--user", "true"])).stderr).toContain("unshare failed");
  });

  test("are still made by a bubblewrap that cannot forbid namespaces", async () => {
    const kit = project({ bwrap: `#!/bin/sh\ncase "$*" in *--disable-userns*) exit 1;; esac\nexec ${bwrap} "$@"` });
    fs.chmodSync(kit.path("bwrap"), 0o755);
    const env = { PATH: `${kit.dir}:${process.env.PATH}` };
    const { exec } = await open(project({ ".env": "hush" }).dir, { sandbox: SANDBOX, env });
    expect((await exec("cat .env; echo ran")).stdout).toBe("ran\n");
  });
});

/** It gives a command that should be waiting the chance to run, and shows that other workspaces don't wait. */
async function anotherWorkspaceRunsCommands() {
  const { exec } = await open(project().dir, { sandbox: SANDBOX });
  for (let count = 0; count < 3; count++) expect((await exec("true")).code).toBe(0);
}
