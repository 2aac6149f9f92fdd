import { realpathSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { project } from "../../../../test/support/project.ts";
import { parse } from "./parser.ts";
import { openAttachmentStore } from "./store.ts";

vi.mock("./parser.ts");

test.each([
  [{ text: "words", pages: 1 }, "fulfilled"],
  [{ failed: "is damaged" }, "rejected"],
])("a file that many items bring at once is parsed once: %o", async (answer, status) => {
  vi.mocked(parse).mockReset().mockResolvedValue(answer);
  const store = openAttachmentStore(realpathSync(project({}).path(".")), (text) => text);
  const keep = () => store.keep("a.pdf", Buffer.from("%PDF-1.7"), new AbortController().signal);
  expect(await Promise.allSettled([keep(), keep(), keep()])).toMatchObject([{ status }, { status }, { status }]);
  expect(parse).toHaveBeenCalledOnce();
});
