import type { Json } from "@wavework/sdk";
import { type Alias, isAlias, isScalar, isSeq, type ParsedNode, type YAMLMap } from "yaml";
import { checkNesting, parseYaml } from "./parse-yaml.ts";
import { skimYaml } from "./skim-yaml.ts";
import { noteSpelling, spellingOf } from "./spelling.ts";
import { asList, isMap } from "./values.ts";
import { explainSyntax, type Slip, trapIn } from "./yaml-slips.ts";

const MAX_DEPTH = 100;
/** What aliases may add to a file, in characters. Each value counts as `VALUE_WEIGHT` more than its text. */
const MAX_ALIASED = 64 * 2 ** 20;
const VALUE_WEIGHT = 32;

export const keyOf = (node: unknown): string => (isScalar(node) ? (node.source ?? String(node.value)) : "");
export const isMergeKey = (node: unknown): boolean => isScalar(node) && node.type === "PLAIN" && node.source === "<<";

interface Anchor {
  value: Json;
  spelling?: string;
  weight: number;
  depth: number;
}

class PastLimit extends Error {}

/** There is no value if the mistakes leave too little to check. */
interface Reading {
  value?: Json;
  slips: Slip[];
}

/** YAML text as a JSON value. */
export function readYaml(text: string): Reading {
  const top = skimYaml(text);
  const skimmed = top && toValue(top, text);
  return skimmed?.slips.length === 0 ? skimmed : readWithPlaces(text);
}

/** The slow way, which can say exactly where each mistake is. */
export function readWithPlaces(text: string): Reading {
  const tooDeep = checkNesting(text);
  if (tooDeep) return { slips: explainSyntax([tooDeep], text) };
  const { errors, contents } = parseYaml(text);
  return errors.length > 0 ? { slips: explainSyntax(errors, text) } : toValue(contents, text);
}

function toValue(top: ParsedNode | null, text: string): Reading {
  const slips: Slip[] = [];
  const anchors = new Map<string, Anchor>();
  let weight = 0;
  let aliased = 0;
  let deepest = 0;
  let unresolved = false;

  function slip(node: ParsedNode | Alias, message: string, fix?: string): void {
    slips.push({ from: node.range?.[0] ?? 0, to: node.range?.[1] ?? 0, message, fix });
  }

  function checkLimits(node: ParsedNode, depth: number): void {
    deepest = Math.max(deepest, depth);
    if (depth <= MAX_DEPTH && aliased <= MAX_ALIASED) return;
    if (depth > MAX_DEPTH) slip(node, `this is nested more than ${MAX_DEPTH} levels deep`);
    else slip(node, "aliases make this file larger than 64 MB", "nest fewer aliases inside one another");
    throw new PastLimit();
  }

  function spelling(node: ParsedNode | null): string | undefined {
    if (isAlias(node)) return anchors.get(node.source)?.spelling;
    if (!isScalar(node) || node.value === null || typeof node.value === "string") return undefined;
    return node.source === String(node.value) ? undefined : node.source;
  }

  function convert(node: ParsedNode | null, depth: number): Json {
    if (!node) return null;
    if (!node.anchor) return convertNode(node, depth);
    const [weightBefore, deepestBefore] = [weight, deepest];
    deepest = depth;
    anchors.delete(node.anchor);
    const value = convertNode(node, depth);
    anchors.set(node.anchor, {
      value,
      spelling: spelling(node),
      weight: weight - weightBefore,
      depth: deepest - depth,
    });
    deepest = Math.max(deepest, deepestBefore);
    return value;
  }

  function convertNode(node: ParsedNode, depth: number): Json {
    checkLimits(node, depth);
    weight += VALUE_WEIGHT;
    if (isAlias(node)) return expand(node, depth);
    const trap = trapIn(node, text);
    if (trap) slips.push(trap);
    if (trap?.meant !== undefined) return trap.meant;
    if (isScalar(node)) {
      weight += node.source.length;
      return typeof node.value === "number" && !Number.isFinite(node.value) ? node.source : (node.value as Json);
    }
    if (!isSeq(node)) return convertMap(node, depth);
    const list: Json[] = [];
    for (const item of node.items as ParsedNode[]) {
      const index = list.push(convert(item, depth + 1)) - 1;
      noteSpelling(list, String(index), spelling(item));
    }
    return list;
  }

  function expand(node: Alias.Parsed, depth: number): Json {
    const anchor = anchors.get(node.source);
    if (!anchor) {
      unresolved = true;
      slip(node, `there is no anchor &${node.source} before this alias`, "if this is text, put it in quotes");
      return null;
    }
    weight += anchor.weight;
    aliased += anchor.weight;
    checkLimits(node, depth + anchor.depth);
    return anchor.value;
  }

  function convertMap(node: YAMLMap.Parsed, depth: number): Json {
    const map: Record<string, Json> = {};
    let merged: Record<string, Json>[] = [];
    for (const pair of node.items) {
      const key = isAlias(pair.key) ? String(convert(pair.key, depth)) : keyOf(pair.key);
      const value = convert(pair.value, depth + 1);
      if (isMergeKey(pair.key)) merged = merged.concat(mapsToMerge(pair.key, value));
      else if (checkKey(pair.key ?? node, key, map)) put(map, key, value, spelling(pair.value));
    }
    for (const other of merged) mergeInto(map, other);
    return map;
  }

  function mapsToMerge(mergeKey: ParsedNode, value: Json): Record<string, Json>[] {
    if (!asList(value).every(isMap)) slip(mergeKey, "<< merges a map, or a list of maps", "write <<: *ANCHOR");
    return asList(value).filter(isMap);
  }

  /** Reports a key that cannot be added to the map, and returns whether it can. */
  function checkKey(node: ParsedNode, key: string, map: Record<string, Json>): boolean {
    if (!isScalar(node) && !isAlias(node)) slip(node, "a key must be plain text");
    else if (Object.hasOwn(map, key))
      slip(node, `"${key}" is given twice`, "remove one, or start a new list entry with -");
    else return true;
    return false;
  }

  try {
    const value = convert(top, 0);
    return unresolved ? { slips } : { value, slips };
  } catch (error) {
    if (error instanceof PastLimit) return { slips };
    throw error;
  }
}

/** The keys that `map` already has win. */
function mergeInto(map: Record<string, Json>, other: Record<string, Json>): void {
  for (const [key, value] of Object.entries(other)) {
    if (!Object.hasOwn(map, key)) put(map, key, value, spellingOf(other, key));
  }
}

function put(map: Record<string, Json>, key: string, value: Json, spelling: string | undefined): void {
  if (key === "__proto__")
    Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
  else map[key] = value;
  noteSpelling(map, key, spelling);
}
