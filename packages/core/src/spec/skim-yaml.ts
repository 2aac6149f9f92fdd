// js-yaml parses five times as fast as yaml does, in a fraction of the memory. But it stops at the first mistake, and
// doesn't say where a node ends. So it gives the nodes of a sound file, and yaml is kept for diagnostics and edits.
import {
  COLLECTION_STYLE,
  CORE_SCHEMA,
  EVENT_ID,
  type Event,
  getScalarValue,
  type MappingEvent,
  parseEvents,
  SCALAR_STYLE,
  type ScalarEvent,
  type SequenceEvent,
  YAMLException,
} from "js-yaml";
import { Alias, Pair, type ParsedNode, Scalar, YAMLMap, YAMLSeq } from "yaml";

type NodeEvent = Exclude<Event, { type: typeof EVENT_ID.DOCUMENT | typeof EVENT_ID.POP }>;

/** What js-yaml gives for a part that is absent. */
const NO_OFFSET = -1;

/**
 * The map or list that a file holds. Only plain scalars have their whole range; other nodes have their start. Returns
 * nothing for any other file, or for one with a syntax error, a tag, a second document or a stray byte-order mark.
 */
export function skimYaml(text: string): ParsedNode | undefined {
  const events = eventsOf(text);
  if (!events || !isCollection(events[1]) || !events.every(isOrdinary) || text.includes("\ufeff")) return undefined;
  // Taken from the end, so that each event is freed once it has been read.
  const unread = events.reverse();
  unread.pop();

  const readNode = (): ParsedNode | null => {
    const event = unread.pop() as NodeEvent;
    const anchor = event.anchorStart === NO_OFFSET ? undefined : text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) return new Alias(anchor as string) as Alias.Parsed;
    const node = event.type === EVENT_ID.SCALAR ? scalarOf(event, text) : readCollection(event);
    if (node && anchor) node.anchor = anchor;
    return node as ParsedNode | null;
  };

  const readCollection = (event: MappingEvent | SequenceEvent): YAMLMap | YAMLSeq => {
    const node = event.type === EVENT_ID.MAPPING ? new YAMLMap() : new YAMLSeq();
    node.flow = event.style === COLLECTION_STYLE.FLOW;
    node.range = [event.start, event.start, event.start];
    while (unread.at(-1)?.type !== EVENT_ID.POP) {
      if (node instanceof YAMLMap) node.items.push(new Pair(readNode(), readNode()));
      else node.items.push(readNode());
    }
    unread.pop();
    return node;
  };

  return readNode() ?? undefined;
}

function eventsOf(text: string): Event[] | undefined {
  try {
    return parseEvents(text, {});
  } catch (error) {
    if (error instanceof YAMLException) return undefined;
    throw error;
  }
}

const isCollection = (event?: Event): boolean => event?.type === EVENT_ID.MAPPING || event?.type === EVENT_ID.SEQUENCE;

function isOrdinary(event: Event, index: number): boolean {
  if (event.type === EVENT_ID.DOCUMENT) return index === 0;
  if (event.type === EVENT_ID.POP || event.type === EVENT_ID.ALIAS) return true;
  return event.tagStart === NO_OFFSET;
}

function scalarOf(event: ScalarEvent, text: string): Scalar | null {
  if (event.valueStart === NO_OFFSET && event.anchorStart === NO_OFFSET) return null;
  const source = getScalarValue(text, event);
  const isPlain = event.style === SCALAR_STYLE.PLAIN;
  const node = new Scalar(isPlain ? CORE_SCHEMA.resolveImplicitScalarTag(source).value : source);
  node.source = source;
  node.type = isPlain ? Scalar.PLAIN : undefined;
  node.range = [event.valueStart, event.valueEnd, event.valueEnd];
  return node;
}
