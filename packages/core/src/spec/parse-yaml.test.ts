import fc from "fast-check";
import { expect, test } from "vitest";
import { type Document, isCollection, isScalar, parseDocument, stringify, visit } from "yaml";
import { parseYaml } from "./parse-yaml.ts";

/** All that Wavework reads of a document. A map or list is placed by its start, and by its end only between brackets. */
function contentOf(document: Document) {
  const nodes: unknown[] = [];
  visit(document, {
    Node(key, node, path) {
      const place = isCollection(node) && !node.flow ? node.range?.[0] : node.range?.slice(0, 2);
      nodes.push([key, path.length, place, node.tag, node.anchor, isScalar(node) ? [node.value, node.source] : null]);
    },
  });
  return JSON.stringify({ nodes, errors: document.errors.map(({ code, pos }) => [code, pos]) });
}

const expectAsWhole = (text: string) =>
  expect(contentOf(parseYaml(text))).toBe(
    contentOf(parseDocument(text, { schema: "core", merge: false, uniqueKeys: false })),
  );

const numbers = (count: number) => [...Array(count).keys()];
const entry = fc.oneof(
  { weight: 40, arbitrary: fc.jsonValue({ maxDepth: 1, stringUnit: fc.constantFrom(..."ab \n:#-,[") }) },
  { weight: 1, arbitrary: fc.constantFrom(numbers(70), { for_each: numbers(140) }) },
);
const written = fc
  .tuple(fc.array(entry, { minLength: 60, maxLength: 140 }), fc.constantFrom("block", "flow", "json"))
  .map(([tasks, style]) => {
    const spec = { name: "a", tasks, output: "b" };
    return style === "json" ? JSON.stringify(spec, null, 1) : stringify(spec, { collectionStyle: style });
  });
const insertion = fc.constantFrom(
  "",
  " # note\n",
  "\n",
  "\n# note\n",
  "&a ",
  "!!str ",
  "*a",
  "? ",
  ": ",
  ",",
  "\t",
  "]",
);

test("a long list is read as the library reads it whole, whatever is typed into it", () => {
  const property = fc.property(written, insertion, fc.noBias(fc.nat()), (text, typed, offset) => {
    const at = offset % text.length;
    expectAsWhole(text.slice(0, at) + typed + text.slice(at));
  });
  fc.assert(property, { seed: 1, numRuns: 20, endOnFailure: true });
});

test.each([",", ",,", ',a: "x"\n"b",', ", # note\n", ", a: 1,", ",\t"])(
  "%j is read the same wherever a piece ends",
  (separator) => {
    for (const count of [62, 63, 64, 65, 66]) expectAsWhole(`[${numbers(count)}${separator}${numbers(5)}]`);
  },
);

test.each([
  ["a directive", "%TAG ! tag:yaml.org,2002:\n---\n- !str 1\n", ""],
  ["a mistake in the first piece", '- "\\q"\n', ""],
  ["a second document", "", "---\na: 1\n"],
])("a long list with %s", (_, before, after) => expectAsWhole(before + stringify(numbers(100)) + after));
