import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { project, repository } from "./support/project.ts";

const pages = [
  "README.md",
  ...readdirSync(join(repository, "docs")).flatMap((file) => (file.endsWith(".md") ? [`docs/${file}`] : [])),
];
const read = (page) => readFileSync(join(repository, page), "utf8");
const blocks = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms"))].map(([, text]) => text);
const anchors = (page) =>
  [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("every spec in the docs is valid", async () => {
  const specs = pages.flatMap((page) =>
    blocks(page, "yaml").flatMap((text, index) =>
      /^(tasks|goal):/m.test(text) ? [[`${page}-${index}.yaml`, text]] : [],
    ),
  );
  const { code, stderr } = await project(Object.fromEntries(specs)).run(["validate", ...specs.map(([name]) => name)]);
  expect(specs.length).toBeGreaterThan(10);
  expect(stderr).toBe("");
  expect(code).toBe(0);
});

test("every link in the docs leads somewhere", () => {
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(join(repository, target)) && (!anchor || anchors(target).includes(anchor))
        ? []
        : [`${page}: ${link}`];
    }),
  );
  expect(broken).toEqual([]);
});

test("the README shows an example as it is, with its real result and a real diagnostic", async () => {
  const [spec] = blocks("README.md", "yaml");
  expect(read("specs/article.yaml")).toContain(spec);
  const p = project({ "spec.yaml": spec.replace("needs: [facts, myths]", "needs: [facts, myth]") });
  const { stdout } = await p.run([
    "run",
    join(repository, "specs/article.yaml"),
    "--replies",
    join(repository, "specs/article.replies.yaml"),
  ]);
  expect(read("README.md")).toContain(stdout.slice(0, 80));
  expect(read("README.md")).toContain((await p.run("validate spec.yaml")).stderr.trim().replaceAll("\n", "\n  "));
});
