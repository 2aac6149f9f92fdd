import type { Store } from "./store.ts";

export async function readBlobs({ git }: Store, ids: string[]): Promise<Map<string, Buffer>> {
  const contents = new Map<string, Buffer>();
  if (!ids.length) return contents;
  const output = await git(["cat-file", "--batch"], { input: `${ids.join("\n")}\n` });
  for (let at = 0; at < output.length; ) {
    const start = output.indexOf("\n", at) + 1;
    const [id = "", , size] = output.toString("latin1", at, start - 1).split(" ");
    if (size) contents.set(id, output.subarray(start, start + Number(size)));
    at = size ? start + Number(size) + 1 : start;
  }
  return contents;
}

export async function blobSizes({ git }: Store, ids: string[]): Promise<Map<string, number>> {
  if (!ids.length) return new Map();
  const output = await git(["cat-file", "--batch-check"], { input: `${ids.join("\n")}\n` });
  return new Map(
    [...output.toString().matchAll(/^(\w+) blob (\d+)$/gm)].map(([, id = "", size]) => [id, Number(size)]),
  );
}

export const writeBlob = ({ objects }: Store, content: Buffer): Promise<string> =>
  objects.write({ type: "blob", content });
