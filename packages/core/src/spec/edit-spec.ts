// Changes to a spec's text that keep the rest as its author wrote it: spellings, anchors and comments.
import type { Json } from "@wavework/sdk";
import {
  type Document,
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  parseDocument,
  type Tags,
  visit,
  YAMLSeq,
} from "yaml";
import { Refusal } from "../diagnostics/diagnostic.ts";
import { navigate, type Path, placeBetween } from "./locate.ts";
import { shownPath } from "./read-text.ts";
import { isMergeKey, keyOf } from "./yaml.ts";

export interface SpecEdits {
  /** New text for the values at these paths. */
  replace: [Path, string][];
  /** Every top-level key that is to stay, including those that a merge brings. */
  keep: string[];
  moreTasks: Json[];
}

/** The library would write `007` as `7`. */
const asSpelled = (tags: Tags): Tags =>
  tags.map((tag) => {
    if (typeof tag === "string" || tag.collection || !/:(int|float|bool)$/.test(tag.tag)) return tag;
    return { ...tag, stringify: (node) => node.source ?? String(node.value) };
  });

/** This parser refuses a few layouts that the quick one reads, so a spec that runs may still have an error here. */
function parseForEditing(file: string, raw: string): Document {
  const text = raw.replace(/\r\n?/g, "\n");
  const document = parseDocument(text, { schema: "core", merge: false, uniqueKeys: false, customTags: asSpelled });
  const [error] = document.errors;
  if (!error) return document;
  throw new Refusal([
    {
      message: "this spec cannot be rewritten, because of how its YAML is laid out here",
      fix: "indent a comment as far as the value below it, and remove any stray tab, --- or ...",
      place: placeBetween(shownPath(file), text, ...error.pos),
    },
  ]);
}

export function editSpec(file: string, text: string, { replace, keep, moreTasks }: SpecEdits): string {
  const document = parseForEditing(file, text);
  const { real, pairOf, find } = navigate(document);
  const top = document.contents;
  if (!isMap(top)) throw new Error("a spec is a map");
  for (const [path, value] of replace) {
    const { node } = find(path);
    if (isScalar(node)) node.value = value;
  }

  const pairs = new Set(
    top.items.flatMap((pair) =>
      isMergeKey(pair.key) ? keep.flatMap((key) => (top.has(key) ? [] : (pairOf(top, key) ?? []))) : [pair],
    ),
  );
  const old = pairOf(top, "tasks");
  const written = real(old?.value);
  const tasks = new YAMLSeq();
  if (isSeq(written)) Object.assign(tasks, { commentBefore: written.commentBefore, comment: written.comment });
  tasks.items = [
    ...(isSeq(written) ? written.items : []),
    ...moreTasks.map((task) => document.createNode(task, { aliasDuplicateObjects: false })),
  ];
  if (!old) pairs.add(document.createPair("tasks", tasks));

  top.items = [];
  let comment = "";
  for (const pair of pairs) {
    const { key } = pair;
    const stays = keyOf(key) === "tasks" || keep.includes(keyOf(key));
    // A comment above a removed key may be about the whole file.
    if (isNode(key)) comment = [comment, key.commentBefore].filter(Boolean).join("\n");
    if (!stays) continue;
    if (isNode(key) && comment) key.commentBefore = comment;
    comment = "";
    top.items.push(pair === old ? document.createPair(key, tasks) : pair);
  }

  const isJson = top.flow;
  const present = new Set<unknown>();
  visit(document, {
    // If an alias's anchor was removed with a key, the alias is replaced by the value.
    Alias(_, alias) {
      const target = real(alias);
      return isNode(target) && !present.has(target) ? target : undefined;
    },
    Value(_, node) {
      present.add(node);
      if (isJson && isCollection(node)) node.flow = false;
    },
  });
  return document.toString({ lineWidth: 0 });
}
