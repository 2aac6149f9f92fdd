import { startBatch } from "../../api/batch.ts";
import { load } from "../../api/load.ts";
import { columnMap, inputsFrom } from "../flags.ts";
import { type BatchFlags, followBatch } from "../follow-batch.ts";

export default async function fanout(
  spec: string,
  { map, ...flags }: BatchFlags & { items: string; map?: string[] },
): Promise<number> {
  const program = await load(spec, flags);
  const request = { ...flags, inputs: await inputsFrom(flags), map: map && columnMap(map) };
  if (flags.wait)
    return followBatch(flags, async (hooks) => (await startBatch(program, { ...request, ...hooks })).state);
  const { id } = await startBatch(program, request);
  return (await import("../detach.ts")).detach(id, flags);
}
