import { expect, test } from "vitest";
import { testRun } from "wavework/testing";
import plugin from "./plugin.ts";

test("the critic keeps to its limit", async () => {
  const result = await testRun({
    plugins: [plugin],
    spec: { tasks: [{ id: "critique", specialist: "critic", with: { limit: 1 }, prompt: "Our tea is nice." }] },
    replies: { tasks: { critique: [{ json: { problems: ["It is vague.", "It is dull."] } }] } },
  });

  expect(result.status).toBe("done");
  expect(result.output).toBe("- It is vague.");
});
