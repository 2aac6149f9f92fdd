import { describe, expect, test } from "vitest";
import { staged } from "../support/answers.ts";
import { project } from "../support/project.ts";

const F = "```";

describe("a model's answer as a file", () => {
  test("the model is told, in words that are the same for every item", async () => {
    const tasks = [
      { prompt: "Write it.", save: "hi.py" },
      { needs: "task-1", for_each: ["a", "b"], prompt: "{item}", save: "{item}.md" },
    ];
    const p = await staged({ tasks });
    await p.run("run spec.yaml");
    const [single, first, second] = p.requests.map(({ body }) => body.messages[0].content);
    expect(single).toContain("as the file hi.py");
    expect(first).toContain("as a .md file");
    expect(second).toBe(first);
  });

  test.each([
    ["hi.py", `${F}python\nprint("hi")\n${F}`, 'print("hi")\n'],
    ["hi.py", `\n${F}\r\n  x = 1\r\n${F}\r\n`, "  x = 1\r\n"],
    ["hi.py", '~~~py title="hi.py"\nx\n~~~', "x\n"],
    ["a.md", `${F}markdown\n# Use\n${F}sh\nnpm i\n${F}\n${F}`, `# Use\n${F}sh\nnpm i\n${F}\n`],
    ["a.md", `${F}md\n# Use\n${F}\nnpm i\n${F}\n${F}`, `# Use\n${F}\nnpm i\n${F}\n`],
    ["a.md", `\`${F}\n${F}\nx\n${F}\n\`${F}`, `${F}\nx\n${F}\n`],
  ])("one fence around all of it is taken off, before its checks (%#)", async (save, answer, content) => {
    const p = await staged({ tasks: [{ prompt: "Write it.", save, check: { run: "cat > checked" } }] }, () => answer);
    await p.run("run spec.yaml");
    expect(p.read(save)).toBe(content);
    expect(p.read("checked")).toBe(content);
  });

  test.each([
    ["a.md", `${F}sh\none\n${F}\nthen\n${F}sh\ntwo\n${F}`],
    ["a.md", `${F}mermaid\ngraph LR\n${F}`],
    ["a.md", `# Title\n${F}sh\none\n${F}`],
  ])("any other fence stays (%#)", async (save, answer) => {
    const p = await staged({ tasks: [{ prompt: "Write it.", save }] }, () => answer);
    await p.run("run spec.yaml");
    expect(p.read(save)).toBe(answer);
  });

  test.each([
    `Sure!\n${F}py\nx = 1\n${F}`,
    `Here is the file:\n\n${F}py\nx = 1\n${F}`,
    `${F}py\nx = 1\n${F}\nThat sets x.`,
    `${F}py\nx = 1\n`,
  ])("a code block with more around it is sent back (%#)", async (first) => {
    const p = await staged({ tasks: [{ prompt: "Write it.", save: "a.py" }] }, ({ prompt }) =>
      prompt.includes("content alone") ? "x = 1\n" : first,
    );
    await p.run("run spec.yaml");
    expect(p.read("a.py")).toBe("x = 1\n");
  });

  test("sentences with many blank lines between them are saved as they are", async () => {
    const answer = `${`Done.${"\n".repeat(1000)}`.repeat(3)}x\n`;
    const p = await staged({ tasks: [{ prompt: "Write it.", save: "a.log" }] }, () => answer);
    await p.run("run spec.yaml");
    expect(p.read("a.log")).toBe(answer);
  });

  test("a command's output keeps its fence and its line end", async () => {
    const text = `${F}\r\nx\r\n${F}\r\n`;
    const p = project({ "spec.yaml": { tasks: [{ run: "cat in.txt", save: "out.txt" }] }, "in.txt": text });
    await p.run("run spec.yaml");
    expect(p.read("out.txt")).toBe(text);
  });
});

describe("what a save replaces", () => {
  const keptIn = (text) => /is kept in (\S+)/.exec(text)?.[1];

  test.each(["", " --quiet"])("is kept with the run, and the summary says where%s", async (flags) => {
    const p = project({ "spec.yaml": { tasks: [{ run: "echo new", save: "docs/a.md" }] }, "docs/a.md": "my draft" });
    const { stderr } = await p.run(`run spec.yaml${flags}`);
    expect(p.read("docs/a.md")).toBe("new\n");
    expect(p.read(keptIn(stderr))).toBe("my draft");
    expect(keptIn((await p.run("show")).stdout)).toBe(keptIn(stderr));
  });

  test("is kept each time, so that an edit between sessions is not lost either", async () => {
    const spec = (word) => ({ tasks: [{ run: `echo ${word}`, save: "a.md" }] });
    const p = project({ "spec.yaml": spec("one"), "a.md": "my draft" });
    await p.run("run spec.yaml");
    p.write({ "spec.yaml": spec("two"), "a.md": "one, and my edit" });
    await p.run("resume");
    const kept = p.events().flatMap((event) => (event.kept?.length ? [p.read(event.kept)] : []));
    expect(kept).toEqual(["my draft", "one, and my edit"]);
  });

  test("is not mentioned where nothing is lost", async () => {
    const p = project({ "spec.yaml": { tasks: [{ run: "echo same", save: "a.md" }] }, "a.md": "same\n" });
    expect(await p.run("run spec.yaml")).toMatchObject({ code: 0, stderr: expect.not.stringContaining("replaced") });
  });

  test("is kept by a batch too", async () => {
    const spec = { inputs: { name: {} }, tasks: [{ run: "echo new", save: "{inputs.name}.md" }] };
    const p = project({ "spec.yaml": spec, "rows.txt": "a\n", "a.md": "my draft" });
    expect(p.read(keptIn((await p.run("fanout spec.yaml --items rows.txt --wait")).stderr))).toBe("my draft");
  });
});

test("a run names the files that it saved, and the command that takes them back", async () => {
  const p = await staged({ tasks: [{ for_each: ["a", "b"], prompt: "{item}", save: "{item}.md" }] });
  const { stderr } = await p.run("run spec.yaml --concurrency 1");
  const [, undo] = /Saved 2 files: a\.md, b\.md\nTake them back: wavework (.*)/.exec(stderr);
  expect((await p.run("run spec.yaml")).stderr).toMatch(/Saved 2 files: .*\n$/);
  expect((await p.run(undo)).stderr).toContain("Took back 2 files");
  expect((await p.run(undo.replace("undo", "show"))).stdout).not.toContain("Saved");
});

test("a whole file in the path to save to is refused before any call", async () => {
  const tasks = [{ for_each: { files: "*.md" }, prompt: "{item.text}", save: "fr/{item}" }];
  const p = await staged({ tasks }, undefined, { "a.md": "Hello." });
  expect(await p.run("run spec.yaml")).toMatchObject({ code: 2, stderr: expect.stringContaining("write {item.name}") });
  expect(p.requests).toEqual([]);
});
