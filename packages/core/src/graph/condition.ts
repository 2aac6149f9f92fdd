// Imported only when a task has an `if`.
import { data, type Expr, Lexer, Parser, wellKnownFunctions } from "@actions/expressions";
import {
  Binary,
  ContextAccess,
  FunctionCall,
  Grouping,
  IndexAccess,
  Literal,
  Logical,
  Unary,
} from "@actions/expressions/ast";
import { isTrue } from "./condition-evaluator.ts";
import type { Scope } from "./task.ts";

/** A value that a condition reads. */
export interface Read {
  /** From `inputs` or `tasks` on, as far as the names are written out. */
  path: string[];
  /** What it is directly compared with. */
  compared?: { equal: boolean; to: string | boolean };
  /** Only whether it is true or false matters. */
  asFlag?: boolean;
}

export interface ParsedCondition {
  reads: Read[];
  callsStatus: boolean;
  holds(scope: Scope, failed: boolean): boolean;
}

const STATUS: Record<string, (failed: boolean) => boolean> = {
  always: () => true,
  success: (failed) => !failed,
  failure: (failed) => failed,
  cancelled: () => false,
};

const statusFunctions = (failed: boolean) =>
  Object.entries(STATUS).map(([name, holds]) => ({
    name,
    minArgs: 0,
    maxArgs: 0,
    call: () => new data.BooleanData(holds(failed)),
  }));

/** Throws if the text is no expression. */
export function parseCondition(source: string): ParsedCondition {
  const text = source.trim().replace(/^\$\{\{([\s\S]*)\}\}$/, "$1");
  const expression: Expr | undefined = new Parser(
    new Lexer(text).lex().tokens,
    ["inputs", "tasks"],
    statusFunctions(false),
  ).parse();
  if (!expression) throw new Error("It is empty");
  const found = { reads: [] as Read[], callsStatus: false };
  collect(expression, { asFlag: true }, found);
  const ids = [...new Set(found.reads.flatMap(({ path: [root, id] }) => (root === "tasks" && id ? [id] : [])))];
  return {
    ...found,
    holds(scope, failed) {
      const tasks = ids.map((id) => [id, { status: scope.task(id).status, output: scope.task(id).output }]);
      return isTrue(expression, { inputs: scope.inputs, tasks: Object.fromEntries(tasks) }, statusFunctions(failed));
    },
  };
}

function collect(node: Expr, use: Omit<Read, "path">, found: Omit<ParsedCondition, "holds">): void {
  const path = writtenPath(node);
  if (path) found.reads.push({ path, ...use });
  else if (node instanceof Grouping) collect(node.group, use, found);
  else if (node instanceof Unary) collect(node.expr, { asFlag: true }, found);
  else if (node instanceof Logical) for (const side of node.args) collect(side, { asFlag: use.asFlag }, found);
  else if (node instanceof IndexAccess) for (const part of [node.expr, node.index]) collect(part, {}, found);
  else if (node instanceof Binary) {
    collect(node.left, comparison(node, node.right), found);
    collect(node.right, comparison(node, node.left), found);
  } else if (node instanceof FunctionCall) {
    const name = node.functionName.lexeme.toLowerCase();
    if (Object.hasOwn(STATUS, name)) found.callsStatus = true;
    else if (!Object.hasOwn(wellKnownFunctions, name)) throw new Error(`Unrecognized function: '${name}'`);
    for (const argument of node.args) collect(argument, {}, found);
  }
}

function comparison({ operator: { lexeme } }: Binary, other: Expr): Omit<Read, "path"> {
  const literal = other instanceof Literal && (lexeme === "==" || lexeme === "!=") ? other.literal : undefined;
  const comparable = literal instanceof data.StringData || literal instanceof data.BooleanData;
  return comparable ? { compared: { equal: lexeme === "==", to: literal.value } } : {};
}

function writtenPath(node: Expr): string[] | undefined {
  if (node instanceof ContextAccess) return [node.name.lexeme.toLowerCase()];
  if (!(node instanceof IndexAccess && node.index instanceof Literal)) return undefined;
  return writtenPath(node.expr)?.concat(node.index.literal.coerceString());
}
