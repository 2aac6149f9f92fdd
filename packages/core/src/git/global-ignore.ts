import { join } from "node:path";
import { textAt } from "../files/disk.ts";
import { homeOf, withHome } from "../files/home.ts";
import { patternsFrom } from "../files/ignore-rules.ts";
import type { Env } from "../spec/secrets.ts";

/** What the user's git ignores in every repository. */
export function globalPatterns(env: Env): string[] {
  const home = homeOf(env);
  const folder = join(env.XDG_CONFIG_HOME || join(home, ".config"), "git");
  const [named] = [join(home, ".gitconfig"), join(folder, "config")].flatMap(
    (file) => /^\s*excludesfile\s*=\s*"?([^"\r\n]*[^"\s])/im.exec(textAt(file))?.[1] ?? [],
  );
  return patternsFrom(textAt(named ? withHome(named, env) : join(folder, "ignore")), "");
}
