import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { skimYaml } from "./skim-yaml.ts";
import { keepSpellings } from "./spelling.ts";
import { readWithPlaces, readYaml } from "./yaml.ts";

const spelled = ({ value, slips }) => ({ value: value === undefined ? value : keepSpellings(value), slips });
const expectSameBothWays = (text) => expect(spelled(readYaml(text))).toEqual(spelled(readWithPlaces(text)));

const entry = fc.jsonValue({ maxDepth: 2, stringUnit: fc.constantFrom(..."ab01 \n:#-,[{'\"\\é") });
const written = fc
  .tuple(fc.array(entry, { maxLength: 8 }), fc.constantFrom("block", "flow", "json"))
  .map(([tasks, style]) => {
    const spec = { name: "a", tasks, output: "b" };
    return style === "json" ? JSON.stringify(spec, null, 1) : stringify(spec, { collectionStyle: style });
  });
const insertion = fc.constantFrom("", " # note\n", " #1", "\n", "&a ", "!!str ", "*a", "? ", ": ", ",", "]", "{item}");

test("the quick parser and the exact one give the same value and mistakes, whatever is typed into a file", () => {
  let skimmed = 0;
  const property = fc.property(written, insertion, fc.noBias(fc.nat()), (text, typed, offset) => {
    const at = offset % text.length;
    const edited = text.slice(0, at) + typed + text.slice(at);
    if (skimYaml(edited)) skimmed++;
    expectSameBothWays(edited);
  });
  fc.assert(property, { seed: 1, numRuns: 400, endOnFailure: true });
  expect(skimmed).toBeGreaterThan(100);
});

test.each([
  ["numbers and words", "a: [007, 3.10, 0x1F, 0o7, 0b1, 1_0, +1, .5, .inf, True, yes, ~, 2024-01-01, '1']"],
  ["anchors and merges", "a: &x { b: 1.0 }\nc: { <<: *x, '<<': 2 }\nd: &empty\ne: *empty"],
  ["a placeholder with no quotes", "prompt: {inputs.topic}"],
  ["an issue's number", "prompt: Fix #12"],
  ["a key with no space", "with: {a:1}"],
  ["a repeated key", "a: 1\na: 2"],
  ["a tag", "a: !!str 1\nb: !important"],
  ["a directive", "%FOO bar\n---\n- 1\n"],
  ["a second document", "a: 1\n---\nb: 2\n"],
  ["a byte-order mark below a comment", "# note\n\ufeffa: 1"],
  ["text alone", "|2\n  a\n"],
  ["a bracket closed at the margin", "a: [\n  1,\n]\n"],
  ["a terminal's escape", "a: \u001b[0m"],
])("a file with %s is read the same both ways", (_, text) => expectSameBothWays(text));
