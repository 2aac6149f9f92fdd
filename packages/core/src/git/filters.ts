// The filters that the user's git puts files through, such as one that encrypts them.

import { asUser } from "./branches.ts";
import { asFields, fieldsOf, lineOf } from "./run-git.ts";
import type { Store } from "./store.ts";

/** The name of each path's filter. Paths are from the repository's top, and `index` has the attributes. */
export async function filtersOf(store: Store, index: string, paths: string[]): Promise<Map<string, string>> {
  const args = ["check-attr", "--cached", "-z", "--stdin", "filter"];
  const fields = fieldsOf(await asUser(store)(args, { index, input: asFields(paths) }));
  const filters = new Map<string, string>();
  for (let at = 0; at + 2 < fields.length; at += 3) {
    const [path = "", , name = ""] = fields.slice(at, at + 3);
    if (name !== "unspecified" && name !== "unset") filters.set(path, name);
  }
  return filters;
}

/** Whether a filter stores a file in another form, as encryption does, so that adding the stored form would spoil it. */
export async function transformsContent(store: Store, name: string): Promise<boolean> {
  if (name === "lfs") return false;
  const setting = async (key: string) =>
    lineOf(await asUser(store)(["config", "--get", `filter.${name}.${key}`], { allow: [1] }));
  const command = (await setting("process")) || (await setting("smudge"));
  return command !== "" && command !== "cat";
}
