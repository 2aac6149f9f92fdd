// Runs the named suites of bench/suites, or all of them. A suite's default export takes `{ runs, only, contenders }`
// and prints Markdown tables. Every case runs on the Node that runs this file.
import { existsSync, readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { installPackage } from "./support/project.mjs";

const suites = readdirSync(new URL("suites", import.meta.url))
  .filter((file) => file.endsWith(".mjs"))
  .map((file) => file.slice(0, -".mjs".length));

function refuse(problem) {
  const flags = "[--runs N] [--only CASE,CASE] [--contenders NAME,NAME] [--package TARBALL]";
  console.error(`${problem}\nUsage: npm run bench -- [${suites.join("|")}]… ${flags}`);
  process.exit(2);
}

function readArguments() {
  const options = {
    runs: { type: "string", short: "n", default: "5" },
    only: { type: "string" },
    contenders: { type: "string" },
    package: { type: "string" },
  };
  try {
    return parseArgs({ allowPositionals: true, options });
  } catch (error) {
    refuse(error.message);
  }
}

const { values, positionals } = readArguments();
const unknown = positionals.find((name) => !suites.includes(name));
if (unknown) refuse(`There is no suite named ${unknown}.`);
if (!/^[1-9]\d*$/.test(values.runs)) refuse("--runs takes a whole number above 0.");
if (values.package && !existsSync(values.package)) refuse(`There is no file at ${values.package}.`);
if (values.package) installPackage(values.package);

console.log(`Node ${process.version}, ${process.platform} ${process.arch}, ${availableParallelism()} cores`);
for (const name of positionals.length ? positionals : suites) {
  console.log(`\n## ${name}`);
  try {
    const { default: suite } = await import(`./suites/${name}.mjs`);
    await suite({
      runs: Number(values.runs),
      only: values.only?.split(","),
      contenders: values.contenders?.split(","),
    });
  } catch (error) {
    console.error(`The suite ${name} failed: ${error.message}`);
    process.exitCode = 1;
  }
}
