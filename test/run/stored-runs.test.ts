import { cpSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, repository } from "../support/project.ts";

// Each sample is a workspace whose run was cut short by the release that wrote it. Samples are only ever added.
const samples = join(repository, "test/fixtures/runs");

test.each(readdirSync(samples))("the stored run %s opens, and resumes with nothing paid for twice", async (name) => {
  const p = project();
  cpSync(join(samples, name), p.dir, { recursive: true });
  renameSync(p.path("stored"), p.path(".wavework"));
  const expected = JSON.parse(readFileSync(join(samples, name, "expected.json"), "utf8"));

  expect(await p.json("show")).toMatchObject(expected.stored);
  expect((await p.run("report -o report.html")).code).toBe(0);
  expect(await p.json(["resume", ...expected.flags])).toMatchObject({ code: 0, ...expected.resumed });
});
