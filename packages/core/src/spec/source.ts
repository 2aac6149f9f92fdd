import type { Json } from "@wavework/sdk";
import type { Place } from "../diagnostics/diagnostic.ts";
import type { Problems } from "../diagnostics/problems.ts";
import { createLocator, type Mark, type Path, placeBetween } from "./locate.ts";
import { shownPath } from "./read-text.ts";
import { readYaml } from "./yaml.ts";

/** A file that users wrote, and where its mistakes go. */
export interface Source {
  /** Absolute. */
  file: string;
  problems: Problems;
  /** Left out for a value that a program made. */
  locate?: (path: Path, mark?: Mark) => Place;
  /** The paths that were reported and then left out, so that the rest could be checked. */
  dropped: Set<string>;
}

/** Where a value was written. It becomes a line and a column only if something is wrong there. */
export interface Spot {
  source: Source;
  path: Path;
}

export interface Written<T> {
  value: T;
  at: Spot;
}

export const inside = ({ source, path }: Spot, ...keys: Path): Spot => ({ source, path: [...path, ...keys] });

export const pathText = (path: Path): string =>
  path.map((key, index) => (typeof key === "number" ? `[${key}]` : index > 0 ? `.${key}` : key)).join("");

export function report(
  { source, path }: Spot,
  message: string,
  fix?: string | (() => string | undefined),
  mark?: Mark,
): void {
  source.problems.add(() => ({
    message: source.locate ? message : [shownPath(source.file), pathText(path), message].filter(Boolean).join(": "),
    fix: typeof fix === "function" ? fix() : fix,
    place: source.locate?.(path, mark),
  }));
}

/** Whether this value, or one that holds it, was dropped: its absence then needs no second diagnostic. */
export const wasDropped = ({ source, path }: Spot): boolean =>
  source.dropped.size > 0 && path.some((_, index) => source.dropped.has(pathText(path.slice(0, index + 1))));

/** Whether one of this map's own keys was dropped. */
export const lostAKey = ({ source, path }: Spot): boolean => source.dropped.has(pathText([...path, "*"]));

/** A value that has no text of its own, such as a config module's export. */
export const fromValue = (file: string, value: Json, problems: Problems): Written<Json> => ({
  value,
  at: { source: { file, problems, dropped: new Set() }, path: [] },
});

/** Reads YAML or JSON text. Returns nothing if it is too broken to check further. */
export function fromYaml(file: string, raw: string, problems: Problems): Written<Json> | undefined {
  const text = raw.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const { value, slips } = readYaml(text);
  for (const { from, to, message, fix } of slips) {
    problems.add(() => ({ message, fix, place: placeBetween(shownPath(file), text, from, to) }));
  }
  if (value === undefined) return undefined;
  const written = fromValue(file, value, problems);
  let locator: Source["locate"];
  written.at.source.locate = (path, mark) => {
    locator ??= createLocator(shownPath(file), text);
    return locator(path, mark);
  };
  return written;
}
