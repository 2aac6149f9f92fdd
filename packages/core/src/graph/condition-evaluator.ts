// GitHub's evaluator, with exact numbers, and with no regard for the white space around a text.
import { data, Evaluator, type Expr, wellKnownFunctions } from "@actions/expressions";
import type { Binary, Literal } from "@actions/expressions/ast";
import type { FunctionDefinition } from "@actions/expressions/funcs/info";
import { truthy } from "@actions/expressions/result";
import { type Json, parseJson, stringifyJson } from "@wavework/sdk";
import { withoutFence } from "../spec/data-text.ts";
import { readNumber } from "../spec/numbers.ts";
import { describe } from "../spec/values.ts";
import { compare, fromData, JsonDictionary, toData, trimmed } from "./condition-values.ts";

type Data = data.ExpressionData;

const OPERATORS: Record<string, (order: number) => boolean> = {
  "==": (order) => order === 0,
  "!=": (order) => order !== 0,
  "<": (order) => order < 0,
  "<=": (order) => order <= 0,
  ">": (order) => order > 0,
  ">=": (order) => order >= 0,
};

class ExactEvaluator extends Evaluator {
  override visitLiteral({ literal, token }: Literal): Data {
    const number = literal instanceof data.NumberData ? readNumber(token.lexeme) : undefined;
    return number === undefined ? literal : toData(number);
  }

  override visitBinary({ left, operator, right }: Binary): Data {
    const order = compare(left.accept(this), right.accept(this));
    return toData(OPERATORS[operator.lexeme]?.(order) ?? false);
  }
}

const passes = (name: string, ...args: Data[]): boolean =>
  truthy(wellKnownFunctions[name]?.call(...args) ?? toData(false));

function contains(whole: Data, part: Data): boolean {
  if (!(whole instanceof data.Array)) return passes("contains", whole, part);
  return whole.values().some((item) => compare(item, part) === 0);
}

function fromJson(text: Data): Json {
  try {
    return parseJson(withoutFence(text.coerceString()));
  } catch {
    throw new Error(`fromJSON was given ${describe(text.coerceString())}, which is not JSON`);
  }
}

/** In place of the library's functions of these names. */
const REPLACED: Record<string, (first: Data, second: Data) => Json> = {
  contains,
  startswith: (text, start) => passes("startswith", text, start) || passes("startswith", trimmed(text), start),
  endswith: (text, end) => passes("endswith", text, end) || passes("endswith", trimmed(text), end),
  fromjson: fromJson,
  tojson: (value) => stringifyJson(fromData(value), 2),
};

const replacedFunctions = Object.entries(REPLACED).map(
  ([name, call]): FunctionDefinition => ({
    name,
    minArgs: call.length,
    maxArgs: call.length,
    call: (first, second) => toData(call(first, second)),
  }),
);

export function isTrue(expression: Expr, values: Record<string, Json>, moreFunctions: FunctionDefinition[]): boolean {
  const functions = new Map([...replacedFunctions, ...moreFunctions].map((each) => [each.name, each]));
  return truthy(new ExactEvaluator(expression, new JsonDictionary(values), functions).evaluate());
}
