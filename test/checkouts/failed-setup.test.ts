import { describe, expect, test } from "vitest";
import { bwrap, executor, shell, team, write } from "./support.ts";

const NO_REGISTRY = "echo no registry >&2; exit 7";
const check = [{ run: "test -e a.txt" }, { run: "true" }];

describe.skipIf(!bwrap)("a `setup` that fails", () => {
  test.each([
    ["a task's checks", { tasks: [executor("work", { check })] }],
    ["the final checks", { tasks: [executor("work")], check }],
  ])("before %s costs no retry or fix, and a resume checks the same work", async (_, spec) => {
    const p = await team({ setup: NO_REGISTRY, ...spec }, { work: [write("a.txt", "a")] });
    const { reason } = await p.json("run spec.yaml");
    expect(reason).toMatch(/the checks could not run: the spec's setup failed with exit code 7: no registry/);
    expect(reason.split("no registry")).toHaveLength(2);
    expect(p.requests).toHaveLength(2);

    p.write({ "spec.yaml": { setup: "true", ...spec } });
    expect(await p.json("resume")).toMatchObject({ status: "done", changes: { files: ["a.txt"], landed: true } });
    expect([p.attempts("work").length, p.attempts("fix").length]).toEqual([1, 0]);
  });

  test("before a writer's own command costs no retry", async () => {
    const p = await team(
      { setup: NO_REGISTRY, tasks: [executor("work")] },
      { work: [write("a.txt", "a"), shell("ls")] },
    );
    expect((await p.json("run spec.yaml")).reason).toContain("setup failed with exit code 7");
    expect(p.attempts("work")).toHaveLength(1);
  });

  test.each([
    ["a check", []],
    ["the writer's own command", [shell("ls")]],
  ])("before %s, because of the work, goes back to the writer", async (_, more) => {
    const work = ({ prompt }) => [write("a.txt", prompt.includes("setup failed") ? "good" : "bad"), ...more];
    const p = await team({ setup: "! grep -s bad a.txt", tasks: [executor("work", { check })] }, { work });
    expect((await p.json("run spec.yaml")).status).toBe("done");
    expect(p.read("a.txt")).toBe("good");
  });
});
