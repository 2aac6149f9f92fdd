import {
  type Alias,
  type Document,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isSeq,
  type Node,
  type Pair,
  visit,
} from "yaml";
import type { Place } from "../diagnostics/diagnostic.ts";
import { parseYaml } from "./parse-yaml.ts";
import { isMergeKey, keyOf } from "./yaml.ts";

export type Path = readonly (string | number)[];

/** What to underline, when not the whole value: its key, or some text inside it. */
export type Mark = "key" | { text: string };

export function placeBetween(file: string, text: string, from: number, to: number): Place {
  let line = 1;
  let start = 0;
  for (let end = text.indexOf("\n"); end >= 0 && end < from; end = text.indexOf("\n", start)) {
    line++;
    start = end + 1;
  }
  const end = text.indexOf("\n", start);
  const source = text.slice(start, end < 0 ? undefined : end);
  const length = Math.max(1, Math.min(to, start + source.length) - from);
  return { file, line, column: from - start + 1, length, source };
}

/** Functions that look into a document, and follow its aliases and merges. */
export function navigate(document: Document) {
  const anchors = new Map<string, Node>();
  const targets = new Map<Alias, Node | undefined>();
  visit(document, {
    Node(_, node) {
      if (isAlias(node)) targets.set(node, anchors.get(node.source));
      else if (node.anchor) anchors.set(node.anchor, node);
    },
  });
  const real = (node: unknown) => (isAlias(node) ? targets.get(node) : node);

  /** The maps that a `<<` pair merges. */
  function mergedBy(pair: Pair): unknown[] {
    if (!isMergeKey(pair.key)) return [];
    const merged = real(pair.value);
    return isSeq(merged) ? merged.items.map(real) : [merged];
  }

  function pairOf(map: unknown, key: string): Pair | undefined {
    const maps = new Set([map]);
    for (const each of maps) {
      if (!isMap(each)) continue;
      const found = each.items.find((pair) => keyOf(pair.key) === key);
      if (found) return found;
      for (const other of each.items.flatMap(mergedBy)) maps.add(other);
    }
    return undefined;
  }

  /** For a path that is not in the document, returns the last part of it that is. */
  function find(path: Path): { node: unknown; key: unknown } {
    let node: unknown = document.contents;
    let key: unknown;
    for (const step of path) {
      const pair = pairOf(node, String(step));
      const next = isSeq(node) ? node.items[Number(step)] : pair?.value;
      if (!pair && !next) break;
      [node, key] = [real(next), pair?.key];
    }
    return { node, key };
  }

  return { real, pairOf, find };
}

/** Parses the text anew, to find where values were written. */
export function createLocator(file: string, text: string): (path: Path, mark?: Mark) => Place {
  const { find } = navigate(parseYaml(text));
  return (path, mark) => {
    const { node, key } = find(path);
    const [from, to] = rangeOf(node);
    const inner = typeof mark === "object" ? text.slice(from, to).indexOf(mark.text) : -1;
    if (typeof mark === "object" && inner >= 0)
      return placeBetween(file, text, from + inner, from + inner + mark.text.length);
    const byKey = key && (mark === "key" || from === to || (isCollection(node) && !node.flow));
    return placeBetween(file, text, ...rangeOf(byKey ? key : node));
  };
}

const rangeOf = (node: unknown): [number, number] =>
  isNode(node) && node.range ? [node.range[0], node.range[1]] : [0, 0];
