// `npm start` plays an example on scripted replies. `npm start -- ARGS` is `wavework ARGS`.
import { fileURLToPath } from "node:url";

const EXAMPLE = "run specs/campaign.yaml -f brief=specs/briefs/saas-launch.md --replies specs/campaign.replies.yaml";

if (process.argv.length > 2) {
  // npm moves to the package's root, but the user's paths are relative to where they typed the command.
  process.chdir(process.env.INIT_CWD ?? ".");
} else {
  process.chdir(fileURLToPath(new URL("..", import.meta.url)));
  process.argv.push(...EXAMPLE.split(" "));
  console.error(`$ wavework ${EXAMPLE}\n`);
}
await import("../dist/cli.js");
