import fc from "fast-check";
import { expect, test } from "vitest";
import { aliasOf } from "./mcp-connection.ts";

test("every tool gets a name of its own that OpenAI accepts", () => {
  const name = (units) => fc.string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 4 });
  const pair = fc.tuple(name("a_"), name(["a", "_", ".", "é", "x".repeat(60)]));
  fc.assert(
    fc.property(fc.uniqueArray(pair, { selector: (each) => each.join("/"), minLength: 60 }), (pairs) => {
      const aliases = pairs.map(([server, tool]) => aliasOf(server, tool));
      expect(aliases.filter((alias) => !/^[\w-]{1,64}$/.test(alias))).toEqual([]);
      expect(new Set(aliases).size).toBe(pairs.length);
    }),
    { seed: 1, numRuns: 50 },
  );
});
