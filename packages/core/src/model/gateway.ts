// The types that a model call is made of. `callModel` is the way in.

import type { Caller, Message, ModelFault, ModelRequest } from "@wavework/sdk";
import type { Control } from "../control/control.ts";
import type { Deadline } from "../control/deadline.ts";
import type { Slots } from "../control/slots.ts";
import type { Journal } from "../journal/journal.ts";
import type { Turn } from "../journal/state.ts";
import type { Redactor } from "../secrets/redactor.ts";
import type { Env } from "../spec/secrets.ts";
import type { Tier } from "../spec/spec.ts";
import type { Account } from "./account.ts";
import type { Rates } from "./prices.ts";
import type { Script } from "./scripted.ts";

/** The parts of a run that a model call needs. */
export interface Gateway {
  journal: Journal;
  control: Control;
  env: Env;
  redactor: Redactor;
  /** Present when there is a cap. */
  account?: Account;
  /** The run's concurrency slots. The budget that is left is shared among those that are taken. */
  slots: Slots;
  /** Present when the run is answered by scripted replies. */
  script?: Script;
  /** Present under `reuse`. */
  reuse?: StoredAnswers;
  /** The run is a case of an evaluation, so a call that gets no answer leaves its work pending, not failed. */
  waitsForAnswers?: boolean;
}

export interface StoredAnswers {
  /** Journals and returns the stored reply to a call; or else the key for its live reply, if that may be stored. */
  answer(gateway: Gateway, route: Route, call: ModelCall): { answered?: AuthoredReply; key?: string };
}

/** What a conversation asks of a model. Retries and fallbacks may turn one call into several requests. */
export interface ModelCall extends Pick<ModelRequest, "instructions" | "tools" | "format" | "cache" | "webSearch"> {
  caller: Caller;
  /** The conversation's key in the journal. */
  ask: string;
  /** An assistant message's `author` is the `authorOf` the reply that it came from. */
  messages: (Message & { author?: string })[];
  deadline: Deadline;
  /** Multiplies the tier's `max_output_tokens`. */
  outputLimitFactor?: number;
  /** The instructions end with the date. */
  isDated?: boolean;
  /** The key under which its reply may be stored. */
  reuseKey?: string;
}

/** The part of a call that its request is made from. */
export type CallContent = Omit<ModelCall, "caller" | "ask" | "deadline">;

/** A reply, and the model that wrote it: after a fallback, not the one that was asked first. */
export type AuthoredReply = Pick<Turn, "reply" | "provider" | "model">;

/** A tier, with everything needed to get a reply from its model. */
export interface Route extends Omit<Tier, "fallback"> {
  tier: string;
  source: ReplySource;
  /** The provider's URL, fit to be shown. */
  address?: string;
  /** The provider's type, API and options, with no secret's value. */
  setup?: unknown[];
  /** Absent when the price is unknown. */
  rates?: Rates;
  /** The fewest tokens that the model's prompt cache keeps. Absent when it is not known to have one. */
  minCachedTokens?: number;
  /** Its provider has a search of its own. */
  searchesWeb?: boolean;
  /** Whether a file of this type is sent whole. */
  takes?(mediaType: string): boolean;
  fallback?: Route;
}

/** Where a route's replies come from: a live provider, or a file of scripted replies. */
export interface ReplySource {
  /** Journals and returns a reply, or returns the fault at which the source gave up. May throw `Failure` or `Halted`. */
  reply(gateway: Gateway, route: Route, call: ModelCall): Promise<AuthoredReply | { fault: ModelFault }>;
}

export const authorOf = ({ provider, model }: { provider: string; model: string }): string => `${provider} ${model}`;
