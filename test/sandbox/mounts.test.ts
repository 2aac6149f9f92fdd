// Before 0.12, bubblewrap follows links on the way to a mount point. These tests look at what it is asked to mount.
import * as fs from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { findProgram } from "../support/programs.ts";
import { project } from "../support/project.ts";
import { open, SANDBOX } from "../support/workspace.ts";

const [bwrap, unshare] = ["bwrap", "unshare"].map(findProgram);

/** A checkout whose sandbox can write to the home folder, which is where the credentials that need mounts are. */
async function inWritableHome(files = {}) {
  const home = project(files);
  const options = { sandbox: { network: false, writable: ["~"] }, env: { HOME: home.dir } };
  const [one, two] = await Promise.all([1, 2].map(() => open(project().dir, options)));
  return { home, one, two };
}

/** Runs a script, and then stays until it is released. */
async function hold(home, exec, script = ":") {
  const ended = exec(`cd; ${script}; touch started; until [ -e go ]; do sleep 0.02; done; touch ended`);
  await vi.waitUntil(() => fs.existsSync(home.path("started")), 30_000);
  return () => {
    home.write({ go: "" });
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
    expect(points).toEqual(
      expect.arrayContaining(["work", ".cache/wavework/checkouts", ".local/share/pnpm", ".config/gh"].map(p.path)),
    );
    for (const point of points) expect([p.dir, ...points]).toContain(dirname(point));
    expect((await exec("ls ~/.nvm/")).stdout).toBe("x\n");
  });

  test("never show the hard links to the user's ignored files", async () => {
    const p = project({ "work/.gitignore": "data", "work/data": "mine" });
    const { exec } = await open(p.path("work"), { sandbox: { network: false, writable: ["~"] }, env: { HOME: p.dir } });
    await exec("find ~ -name data -type f -exec sh -c 'echo spoilt > $0' {} \\;");
    expect(p.read("work/data")).toBe("mine");
  });

  test("that are the same let commands run side by side", async () => {
    const { home, one, two } = await inWritableHome({ ".aws/credentials": "hush" });
    const release = await hold(home, one.exec, "mkdir fresh");
    expect((await two.exec("test ! -e ~/ended")).code).toBe(0);
    await release();
  });

  test.each([
    ["the running command made", "echo hush > .netrc", () => {}],
    ["the user made meanwhile", ":", (home) => home.write({ ".netrc": "hush" })],
  ])("wait for a command that could replace them: a credential file that %s", async (_, script, meanwhile) => {
    const { home, one, two } = await inWritableHome();
    const release = await hold(home, one.exec, script);
    meanwhile(home);
    const later = two.exec("cd; cat .netrc; ls ended");
    await giveItTime();
    await release();
    expect((await later).stdout).toBe("ended\n");
  });

  test("are never made for a command that is aborted while it waits", async () => {
    const { home, one, two } = await inWritableHome();
    const release = await hold(home, one.exec, "touch .netrc");
    const abort = new AbortController();
    const later = two.execUntil("touch ~/ran", abort.signal);
    await giveItTime();
    abort.abort(new Error("enough"));
    await expect(later).rejects.toThrow("enough");
    await release();
    expect(fs.existsSync(home.path("ran"))).toBe(false);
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

/** Gives a command that should be waiting the chance to run, by doing the same work three times. */
async function giveItTime() {
  const { exec } = await open(project().dir);
  for (let count = 0; count < 3; count++) expect((await exec("true")).code).toBe(0);
}
