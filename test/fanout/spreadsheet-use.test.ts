import { readFileSync, symlinkSync } from "node:fs";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { fanout, results, resume, resumeBatch, run } from "../../dist/index.mjs";
import { modelServer } from "../support/model-server.ts";
import { findProgram } from "../support/programs.ts";
import { batchProject, echo, FANOUT, ONE_TASK, startRedis, startWorker } from "./support.ts";

const CSV = "fanout spec.yaml --items rows.csv --wait";
const statuses = async (here) => (await here.results()).map(({ status }) => status).join(" ");

async function onModel(options, reply = echo) {
  const model = await modelServer(reply);
  return { ...batchProject({ ...options, env: model.env }), model };
}

test("--limit runs the first rows, and resume runs the rest", async () => {
  const here = await onModel({ rows: 5 });
  expect((await here.detach(`${FANOUT} --limit 2`)).stderr).toContain("Started 2 rows");
  expect(await here.ended()).toMatchObject({ status: "stopped", reason: "it reached --limit 2" });
  expect((await here.run("resume --wait --limit 3")).code).toBe(3);
  expect(await statuses(here)).toBe("done done done pending pending");
  expect((await here.run("resume --wait")).code).toBe(0);
  expect(here.model.requests).toHaveLength(5);
});

test("--map fills an input from another column, on resume too", async () => {
  const here = await onModel({ files: { "rows.csv": "word,Kunden Name\nx,a\ny,b\n" } });
  await here.run([...CSV.split(" "), "--map", "word=Kunden Name", "--limit", "1"]);
  await here.run("resume --wait");
  expect((await here.results()).map(({ output }) => output)).toEqual(["<say a>", "<say b>"]);
});

test.skipIf(!findProgram("redis-server"))("--limit and --map hold on a queue", async () => {
  const here = await onModel({ files: { "rows.csv": "name\na\nb\n" } });
  const { url } = await startRedis();
  await startWorker(url, here.model.env);
  expect((await here.run(`${CSV} --map word=name --limit 1 --queue ${url}`)).code).toBe(3);
  expect((await here.run("resume --wait")).code).toBe(0);
  expect(here.model.requests.map(({ prompt }) => prompt)).toEqual(["say a", "say b"]);
});

test.each([
  ["rows.csv --map name=word", "the input comes first"],
  ["rows.csv --map word", "write --map INPUT=COLUMN"],
  ["rows.csv --map word=nmae", 'rows.csv:1: there is no column "nmae"'],
  ["rows.jsonl --map word=name --map tone=mood", 'there is no column "mood"'],
  ["rows.csv --map word=name --map tone=name", "to two inputs"],
])("--items %s is refused", async (flags, message) => {
  const spec = { inputs: { word: {}, tone: { default: "dry" } }, tasks: [{ prompt: "{inputs.word} {inputs.tone}" }] };
  const here = await onModel({ spec, files: { "rows.csv": "name\na\n", "rows.jsonl": '{"name":"a"}' } });
  const { code, stderr } = await here.run(`fanout spec.yaml --wait --items ${flags}`);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});

const OUTPUT = { word: "=1+1", total: 12.5, to: { city: "<b>Köln</b>" }, tags: ["a"], odd: "_x0041_\u0007" };

/** A batch whose first row is done, whose second failed, and whose third is pending. */
async function mixedBatch() {
  const spec = {
    inputs: { word: {} },
    tasks: [{ prompt: "say {inputs.word}", schema: { type: "object" }, retries: 0 }],
  };
  const files = { "rows.csv": "word\n007\nbad\nlater\n" };
  const reply = (request) => (JSON.stringify(request).includes("say bad") ? "no" : JSON.stringify(OUTPUT));
  const here = await onModel({ spec, files }, reply);
  return { ...here, batch: (await here.json(`${CSV} --limit 2`)).batch };
}

test("results are filtered, flattened and written in the format that the name says", async () => {
  const here = await mixedBatch();
  await here.run("results --status failed -o out/failed.jsonl");
  expect(JSON.parse(here.read("out/failed.jsonl"))).toMatchObject({ word: "bad", status: "failed" });
  await here.run("results --status done --flatten -o out.csv");
  expect(here.read("out.csv")).toBe(
    `\ufeffword,status,reason,output.word,total,to.city,tags,odd\n007,done,,'=1+1,12.5,<b>Köln</b>,"[""a""]",${OUTPUT.odd}\n`,
  );
  expect((await here.run("results -o out.txt")).stderr).toContain("end it in .csv, .jsonl or .xlsx");

  await here.run("results --flatten -o out.xlsx");
  const cells = strFromU8(unzipSync(readFileSync(here.path("out.xlsx")))["xl/worksheets/sheet1.xml"]);
  expect(cells).toContain("<v>12.5</v>");
  expect(cells).not.toContain("<f>");
  await here.run("fanout spec.yaml --items out.xlsx --wait --limit 1");
  expect((await here.results())[0]).toMatchObject({ word: "007", "output.word": "=1+1", odd: OUTPUT.odd });
});

test("a cell that is too long for Excel is cut, with a warning", async () => {
  const here = await onModel({ rows: 1 }, () => "x".repeat(40_000));
  await here.run(`${FANOUT} --wait`);
  expect((await here.run("results -o out.xlsx")).stderr).toContain("cut 1 cell");
});

test("nothing is written over the batch's input or its store, under any name", async () => {
  const here = await mixedBatch();
  symlinkSync(here.dir, here.path("link"));
  for (const args of ["results -o rows.csv", "results -o link/rows.csv", "report -o rows.csv"])
    expect((await here.run(args)).stderr).toContain("the file that this batch's rows came from");
  expect((await here.run(`results -o ${here.folder()}/rows.jsonl`)).stderr).toContain("part of the stored batch");
  expect(here.read("rows.csv")).toBe("word\n007\nbad\nlater\n");
});

test("show tells one row's story, and report the batch's", async () => {
  const here = await mixedBatch();
  expect((await here.run(`show ${here.batch} 2`)).stdout).toMatch(
    /Row 2 failed · rows.csv:3[\s\S]*word: bad[\s\S]*say bad/,
  );
  expect(await here.json("show latest 1")).toMatchObject({ row: 1, line: 2, status: "done", output: OUTPUT });
  expect(await here.json(`show ${here.batch} 3`)).toMatchObject({ status: "pending", tasks: {} });
  expect((await here.run(`show ${here.batch} 4`)).stderr).toContain("its rows are 1 to 3");

  await here.run(`report ${here.batch} -o report.html`);
  const page = here.read("report.html");
  expect(page).toMatch(
    /Failed: 1[\s\S]*<th>#<\/th><th>reason[\s\S]*<td>2<\/td><td>[^<]*failed[^<]*<\/td><td>bad[\s\S]*Done: 1[\s\S]*<th>to.city[\s\S]*Köln/,
  );
  expect(page).not.toContain("<b>");
});

test("a program runs a batch of a spec that it holds as an object", async () => {
  const here = await onModel({});
  const at = { workspace: here.dir, env: here.model.env };
  const { batch, rows } = await fanout(ONE_TASK, { ...at, items: here.path("rows.txt"), limit: 1 });
  expect(rows).toMatchObject({ done: 1, pending: 2 });
  expect(await results(batch, { ...at, status: "done" })).toEqual([
    { word: "w0", status: "done", reason: null, output: "<say w0>" },
  ]);
  await expect(resumeBatch(batch, at)).rejects.toThrow("given as an object");
  expect((await resumeBatch(batch, { ...at, spec: ONE_TASK })).status).toBe("done");
  await expect(resumeBatch(batch, { ...at, spec: ONE_TASK, inputs: { word: "x" } })).rejects.toThrow(
    "keeps its inputs",
  );
  await expect(fanout(ONE_TASK, { ...at, items: "rows.txt", branch: "b" })).rejects.toThrow('no option "branch"');
  await expect(fanout(ONE_TASK, at)).rejects.toThrow('needs the option "items"');
  await expect(results(batch, { ...at, status: "ok" })).rejects.toThrow('"done", "failed" or "pending"');
});

test("run and resume take a spec as an object, whose paths start at the workspace", async () => {
  const here = await onModel({ files: { "notes/a.txt": "alpha" } });
  const at = { workspace: here.dir, env: here.model.env };
  const spec = { tasks: [{ for_each: { files: "notes/*" }, prompt: "say {item.text}" }] };
  const first = await run(spec, at);
  expect(first.output).toEqual([expect.stringContaining("alpha")]);
  expect((await resume(first.run, { ...at, spec })).status).toBe("done");
  expect(here.model.requests).toHaveLength(1);
  await expect(run({ tasks: [{ promt: "x" }] }, at)).rejects.toThrow("promt");
  await expect(run({ tasks: [{ prompt: () => "x" }] }, at)).rejects.toThrow("holds a function");
});
