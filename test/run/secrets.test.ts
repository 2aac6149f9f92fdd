import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { approval, call, isReview, staged } from "../support/answers.ts";
import { project } from "../support/project.ts";
import { storedText } from "../support/stored.ts";

const KEY = "sk-live-4fT9x2LqZ8mN3vB7";
const PASSWORD = "hunter2-x9!";

describe("an ordinary value", () => {
  const env = { SONAR_PROJECT_KEY: "acme-billing", S3_KEY: "exports/q1.csv", GITHUB_REPOSITORY: "octo/hello-world" };
  const text = "acme-billing exports/q1.csv octo/hello-world";

  test("reaches models, files, commands and the result as it is", async () => {
    const tasks = [
      { id: "say", prompt: text, save: "acme-billing.txt" },
      { run: 'cat; echo " $REPO"', stdin: "{previous}", env: { REPO: { env: "GITHUB_REPOSITORY" } } },
    ];
    const p = await staged({ tasks }, ({ prompt }) => prompt);
    const { output, notices } = await p.json("run spec.yaml", { env });
    expect(output).toBe(`${text} octo/hello-world`);
    expect(p.read("acme-billing.txt")).toBe(text);
    expect(notices).toEqual([]);
  });

  test("stays in a batch's columns", async () => {
    const spec = { inputs: { name: {} }, tasks: [{ prompt: "{inputs.name}" }] };
    const p = await staged(spec, ({ prompt }) => prompt, { "rows.csv": "name\nacme-billing\n" });
    await p.run("fanout spec.yaml --items rows.csv --wait", { env });
    expect(JSON.parse((await p.run("results")).stdout)).toMatchObject({ name: "acme-billing", output: "acme-billing" });
  });
});

test.each([
  ["an ordinary value", "acme-billing"],
  ["a secret", KEY],
])("a changed path that holds %s is still reviewed after a resume", async (_, value) => {
  let mayReview = false;
  const p = await staged({ tasks: [{ specialist: "executor", prompt: "Write it." }] }, (request) => {
    if (isReview(request)) return mayReview ? approval : { status: 429, error: { code: "insufficient_quota" } };
    return request.results.length ? "Written." : call("write", { path: `${value}.txt`, content: "new" });
  });
  const env = { PROJECT_KEY: value };
  expect((await p.run("run spec.yaml --no-sandbox", { env })).code).toBe(3);
  mayReview = true;
  const { tasks } = await p.json("resume", { env });
  expect(tasks["review-1"]).toMatchObject({ status: "done", usage: { calls: 1 } });
});

describe("a secret", () => {
  const env = { STRIPE_KEY: KEY, DB_PASSWORD: PASSWORD };

  test("stays in a file that a command rewrites through save, and is neither stored nor shown", async () => {
    const spec = { tasks: [{ id: "port", run: "sed s/80/443/ app.ini", save: "app.ini" }] };
    const p = project({ "spec.yaml": spec, "app.ini": `key=${KEY}\nport=80\n` }, env);
    const { stdout, stderr } = await p.run("run spec.yaml");
    expect(p.read("app.ini")).toBe(`key=${KEY}\nport=443\n`);
    expect(stdout).toBe("key=[redacted]\nport=443\n");
    await p.run("report");
    const shown = await Promise.all(["show", "show port", "resume --json"].map((command) => p.run(command)));
    expect(stderr + JSON.stringify(shown) + storedText(p)).not.toContain(KEY.slice(8));
  });

  test("is kept from a model, with one notice that names its variable", async () => {
    const tasks = [
      { id: "dump", run: `echo "0123456789 $K"`, env: { K: { env: "STRIPE_KEY" } } },
      { needs: "dump", for_each: ["a", "b"], prompt: "{item}" },
    ];
    const p = await staged({ tasks });
    const { stderr } = await p.run("run spec.yaml", { env });
    expect(p.requests[0].prompt).toContain("0123456789 [redacted]");
    expect(stderr.match(/in place of the secret STRIPE_KEY/g)).toHaveLength(1);
  });

  test("is kept from the judge, and from a model that reads it with a tool", async () => {
    const tasks = [{ specialist: "researcher", prompt: "Read it.", done_when: `It isn't ${PASSWORD}.` }];
    const answer = ({ results, format }) => {
      if (format) return { json: { verdicts: [{ task: "task-1", pass: true, reason: "" }] } };
      return results.length ? "Read." : call("read", { path: "app.ini" });
    };
    const p = await staged({ tasks }, answer, { "app.ini": `key=${KEY}\n` });
    expect((await p.run("run spec.yaml", { env })).code).toBe(0);
    expect(p.requests[1].results[0]).toContain("key=[redacted]");
    expect(p.requests[2].prompt).toContain("It isn't [redacted].");
  });

  test("cannot be pieced together from a cut report and read_report", async () => {
    const tasks = [
      { id: "dump", run: `echo "0123456789 $K and a long tail after it"`, env: { K: { env: "STRIPE_KEY" } } },
      { needs: "dump", specialist: "researcher", prompt: "Read on." },
    ];
    const answer = ({ results }) => results[0] ?? call("read_report", { task: "dump", offset: 16 });
    const p = await staged({ limits: { context_chars: 16 }, tasks }, answer);
    expect((await p.json("run spec.yaml", { env })).output).toBe("cted] and a long tail after it");
  });

  test("is told apart from another by a check", async () => {
    const check = [{ contains: "{inputs.a}" }, { contains: "{inputs.b}" }];
    const spec = { inputs: { a: {}, b: {} }, tasks: [{ run: ["echo", "{inputs.a}"], check }] };
    const p = project({ "spec.yaml": spec }, env);
    expect((await p.run(["run", "spec.yaml", "-i", `a=${KEY}`, "-i", `b=${PASSWORD}`])).code).toBe(1);
  });

  test("is hidden as a JSON number too, and is still that number after a resume", async () => {
    const tasks = [
      { id: "get", run: `echo "{\\"pin\\": $PIN}"`, env: { PIN: { env: "PIN" } }, schema: { type: "object" } },
      { id: "go", needs: "get", specialist: "approval" },
      { needs: "go", run: "cat > used.json", stdin: "{tasks.get.output}" },
    ];
    const p = project({ "spec.yaml": { secrets: ["PIN"], tasks } }, { PIN: "48151623" });
    expect((await p.json("run spec.yaml")).tasks.get.output).toEqual({ pin: "[redacted]" });
    await p.run("resume --approve go");
    expect(p.read("used.json")).toBe('{"pin":48151623}');
    expect(storedText(p)).not.toContain("48151623");
  });

  test("is hidden in what a plugin logs", async () => {
    const plugin = `export default { name: "p", apiVersion: 1, subagents: { loud: { description: "Logs.", model: false,
      run(_, { task }) { console.log(task.prompt); return { output: "" }; } } } };`;
    const spec = { secrets: ["CODENAME"], plugins: ["./p.mjs"], tasks: [{ specialist: "loud", prompt: "on osprey" }] };
    const p = project({ "spec.yaml": spec, "p.mjs": plugin }, { CODENAME: "osprey" });
    expect((await p.run("run spec.yaml")).stderr).toContain("on [redacted]");
  });

  test("does not stop a file that has the marker as plain text from being saved", async () => {
    const tasks = [
      { prompt: `See ${KEY}` },
      { needs: "task-1", for_each: { files: "*.md" }, prompt: "{item.text}", save: "out/{item.name}" },
    ];
    const p = await staged({ tasks }, () => "Name: [redacted]", { "form.md": "Nom : [redacted]" });
    await p.run("run spec.yaml", { env });
    expect(p.read("out/form.md")).toBe("Name: [redacted]");
  });

  test("is whatever `secrets` lists", async () => {
    const p = await staged({ secrets: ["CODENAME"], tasks: [{ prompt: "Project osprey is late." }] });
    await p.run("run spec.yaml", { env: { CODENAME: "osprey" } });
    expect(p.requests[0].prompt).toBe("Project [redacted] is late.");
    expect(storedText(p)).not.toContain("osprey");
  });

  test.each(["app.ini", "copy.ini"])("cannot be saved as a model's marker, to %s", async (save) => {
    const tasks = [{ run: "cat app.ini" }, { prompt: "{previous}" }, { prompt: "{previous}", save }];
    const p = await staged({ tasks }, ({ prompt }) => prompt, { "app.ini": `key=${KEY}` });
    expect(await p.json("run spec.yaml", { env })).toMatchObject({
      code: 1,
      reason: expect.stringContaining("[redacted]"),
    });
    expect(p.read("app.ini")).toBe(`key=${KEY}`);
    expect(existsSync(p.path("copy.ini"))).toBe(false);
  });

  test("cannot be replaced by a marker that a command passes on", async () => {
    const spec = { tasks: [{ run: "echo 'key=[redacted]'", save: "app.ini" }] };
    const p = project({ "spec.yaml": spec, "app.ini": `key=${KEY}` }, env);
    expect((await p.run("run spec.yaml")).code).toBe(1);
    expect(p.read("app.ini")).toBe(`key=${KEY}`);
  });

  test("reaches a batch's command exactly, in a process of its own too", async () => {
    const spec = {
      inputs: { name: {}, token: {} },
      tasks: [{ run: ["echo", "{inputs.token}"], save: "{inputs.name}" }],
    };
    const p = project({ "spec.yaml": spec, "rows.csv": `name,token\nout.txt,${KEY}\n` }, env);
    await p.run("fanout spec.yaml --items rows.csv");
    await expect.poll(async () => (await p.json("show")).status, { timeout: 30_000 }).toBe("done");
    expect(p.read("out.txt")).toBe(`${KEY}\n`);
    expect(storedText(p)).not.toContain(KEY);
  });
});

describe("a secret across a resume", () => {
  const waiting = async (first, given = PASSWORD) => {
    const tasks = [
      { id: "get", ...first },
      { id: "go", specialist: "approval", needs: "get", prompt: "Go?" },
      { id: "use", needs: "go", run: "cat > used.txt", stdin: "{tasks.get.output}" },
    ];
    const p = project({ "spec.yaml": { inputs: { password: { default: "" } }, tasks } });
    const inputs = first.run.includes("{inputs.password}") ? ["-i", `password=${given}`] : [];
    expect((await p.run(["run", "spec.yaml", ...inputs], { env: { DB_PASSWORD: PASSWORD } })).code).toBe(3);
    return p;
  };
  const fromInput = { run: ["echo", "{inputs.password}"] };
  const fromCommand = { run: "printenv DB_PASSWORD || cat current.txt", env: { DB_PASSWORD: { env: "DB_PASSWORD" } } };

  test.each([fromInput, fromCommand])("reaches a command exactly, with nothing done again (%#)", async (first) => {
    const p = await waiting(first);
    const { code, tasks } = await p.json("resume --approve go", { env: { DB_PASSWORD: PASSWORD } });
    expect(code).toBe(0);
    expect(p.read("used.txt")).toBe(PASSWORD);
    expect(tasks.get).toMatchObject({ attempts: 1, output: "[redacted]" });
    expect(storedText(p)).not.toContain(PASSWORD);
  });

  test.each([fromInput, { run: `echo '${PASSWORD}'` }])("is refused without its variable (%#)", async (first) => {
    const p = await waiting(first);
    const journal = p.read(p.journal());
    expect(await p.run("resume --approve go")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("DB_PASSWORD"),
    });
    expect(p.read(p.journal())).toBe(journal);
  });

  test.each([fromInput, fromCommand])("with another value, its task is done again (%#)", async (first) => {
    const p = await waiting(first);
    const env = { DB_PASSWORD: "r0tated-since" };
    expect((await p.json("resume", { env })).tasks.get.attempts).toBe(2);
    await p.run("resume --approve go", { env });
    expect(p.read("used.txt")).toBe("r0tated-since");
  });

  test("with another value, a command that was given it but printed nothing runs again", async () => {
    const p = await waiting({ run: ["test", "-n", "{inputs.password}"] });
    expect((await p.json("resume", { env: { DB_PASSWORD: "r0tated-since" } })).tasks.get.attempts).toBe(2);
  });

  test("no text can spell a reference to one", async () => {
    const spelled = '[redacted] {"secrets":[{"marker":0,"name":"DB_PASSWORD"}]}';
    const p = await waiting(fromInput, `${spelled} ${PASSWORD} [redacted]`);
    await p.run("resume --approve go", { env: { DB_PASSWORD: PASSWORD } });
    expect(p.read("used.txt")).toBe(`${spelled} ${PASSWORD} [redacted]`);
  });
});

test("a task id that holds the value of a *_KEY variable runs", async () => {
  const p = await staged({ tasks: [{ id: "test-billing-service", prompt: "hi" }] });
  const r = await p.run("run spec.yaml", { env: { SONAR_PROJECT_KEY: "billing-service" } });
  expect(r.code).toBe(0);
  expect(r.stdout).toBe("ok\n");
});
