// Runs the named suites of bench/suites, or all of them. A suite's default export takes `{ runs, only }` and prints
// Markdown tables.
import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";

const suites = readdirSync(new URL("suites", import.meta.url))
  .filter((file) => file.endsWith(".mjs"))
  .map((file) => file.slice(0, -".mjs".length));

function refuse(problem) {
  console.error(`${problem}\nUsage: npm run bench -- [${suites.join("|")}]… [--runs N] [--only CASE,CASE]`);
  process.exit(2);
}

function readArguments() {
  const options = { runs: { type: "string", short: "n", default: "5" }, only: { type: "string" } };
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

console.log(`Node ${process.version}, ${process.platform} ${process.arch}, ${availableParallelism()} cores`);
for (const name of positionals.length ? positionals : suites) {
  console.log(`\n## ${name}`);
  try {
    const { default: suite } = await import(`./suites/${name}.mjs`);
    await suite({ runs: Number(values.runs), only: values.only?.split(",") });
  } catch (error) {
    console.error(`The suite ${name} failed: ${error.message}`);
    process.exitCode = 1;
  }
}
