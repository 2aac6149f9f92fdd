import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { parse } from "yaml";
import { project, repository } from "../support/project.ts";
import { createJob } from "../support/runner.ts";

/** The settings that reach the registry and this checkout's package store, so that installing fetches nothing new. */
function packageSettings() {
  const inherited = Object.entries(process.env).filter(([name]) =>
    /^(npm_config_(registry|userconfig|globalconfig)|(https?|no)_proxy|NODE_EXTRA_CA_CERTS)$/i.test(name),
  );
  const { storeDir } = parse(readFileSync(join(repository, "node_modules/.modules.yaml"), "utf8"));
  const cache = execFileSync("npm", ["config", "get", "cache"], { cwd: tmpdir(), encoding: "utf8" }).trim();
  return { ...Object.fromEntries(inherited), npm_config_store_dir: dirname(storeDir), npm_config_cache: cache };
}

/** A copy of the repository's files that has never been built. All of a suite's jobs share its one build. */
export function useCheckout() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "wavework-action-")));
  const [actionPath, temp] = [join(folder, "action"), join(folder, "temp")];
  const baseEnv = { PATH: process.env.PATH, HOME: process.env.HOME, RUNNER_ENVIRONMENT: "self-hosted" };
  const checkout = { actionPath, job, first: undefined };

  beforeAll(async () => {
    const listed = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
      cwd: repository,
      encoding: "utf8",
    });
    for (const file of listed.split("\0").filter((name) => name && existsSync(join(repository, name)))) {
      cpSync(join(repository, file), join(actionPath, file));
    }
    mkdirSync(temp);
    // As with `uses: ./`, the action's folder is the workspace.
    const env = { ...baseEnv, ...packageSettings(), NODE_ENV: "production" };
    checkout.first = await createJob({ workspace: actionPath, temp, actionPath, env }).use({
      spec: "specs/pr-review.yaml",
      args: "-f diff=specs/briefs/search.diff --replies specs/pr-review.replies.yaml",
    });
    if (checkout.first.code !== 0) throw new Error(checkout.first.stdout + checkout.first.stderr);
  }, 600_000);
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  /** A workspace, and `next(env)`, which starts a job in it. Files under bin/ are programs. */
  function job(files, env = {}) {
    const workspace = project(files);
    for (const name of Object.keys(files)) if (name.startsWith("bin/")) chmodSync(workspace.path(name), 0o755);
    const next = (more = {}) => {
      const made = createJob({ workspace: workspace.dir, temp, actionPath, env: { ...baseEnv, ...env, ...more } });
      onTestFinished(() => void made.stop());
      return made;
    };
    return { ...workspace, next, use: (given) => next().use({ spec: "spec.yaml", ...given }) };
  }
  return checkout;
}
