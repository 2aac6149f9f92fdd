// `npm start` plays an example on scripted replies. `npm start -- ARGS` is `wavework ARGS`.
import { fileURLToPath } from "node:url";

const EXAMPLE = "run specs/campaign.yaml -f brief=specs/briefs/saas-launch.md --replies specs/campaign.replies.yaml";

const NEXT = `That was a supervised run on scripted replies; its plan and waves are above. Next:
  npm start -- report                    the same run as a web page
  npm start -- run specs/article.yaml    a real model, with OPENAI_API_KEY set
  npm start -- init                      a spec of your own`;

if (process.argv.length > 2) {
  // npm moves to the package's root, but the user's paths are relative to where they typed the command.
  process.chdir(process.env.INIT_CWD ?? ".");
} else {
  process.chdir(fileURLToPath(new URL("..", import.meta.url)));
  process.argv.push(...EXAMPLE.split(" "));
  console.error(`$ wavework ${EXAMPLE}\n`);
  process.on("exit", () => console.error(`\n${NEXT}`));
}
await import("../dist/cli.js");
