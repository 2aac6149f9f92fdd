import type { JsonSchema } from "@wavework/sdk";
import { suggest } from "../diagnostics/nearest.ts";
import { referenceText } from "../graph/render.ts";
import type { Reference } from "../graph/task.ts";
import { unknownInput } from "../spec/inputs.ts";
import { inside, report, type Spot, wasDropped } from "../spec/source.ts";
import { own } from "../spec/values.ts";
import type { Context, Reach } from "./context.ts";
import { follow, inputShape, taskShape } from "./shapes.ts";

/** Checks a reference, which was written as `text`, and notes the dependency that it makes. */
export function resolveReference(written: Reference, text: string, at: Spot, reach: Reach): Reference | undefined {
  const { context, previous, uses } = reach;
  const fail = (message: string, fix?: string) => void report(at, message, fix, { text });
  const literally = `to keep it as text, write \\${text}`;
  let reference = written;

  if (written.root === "inputs") {
    if (!Object.hasOwn(context.inputs, written.name)) {
      const { message, fix } = unknownInput(written.name, context.inputs);
      return wasDropped(inside(context.at, "inputs", written.name)) ? undefined : fail(message, fix);
    }
  } else if (reach.hasCase)
    return written.root === "case"
      ? written
      : fail(
          `${text} has no value under expect`,
          `expect scores the result, which output: "${text}" chooses; ${literally}`,
        );
  else if (!uses)
    return fail(`${text} has no value here: only {inputs.NAME} has`, `move it to a task's prompt; ${literally}`);
  else if (written.root === "item" && !reach.item)
    return fail(`${text} has a value only under for_each`, `add for_each; ${literally}`);
  else if (written.root === "previous") {
    if (!previous) return fail(`${text} has a value only in a task`, "name the task: {tasks.ID.output}");
    if ("problem" in previous) return fail(`${text} ${previous.problem}`, previous.fix);
    if ("task" in previous) reference = { root: "tasks", name: previous.task, path: written.path };
  } else if (written.root === "tasks" && !checkTaskId(written.name, text, at, context)) return undefined;

  if (reference.root === "tasks" && context.ids.has(reference.name) && !uses?.has(reference.name))
    uses?.set(reference.name, { at, text });
  if (reference.root === "item") reach.itemReads?.push(reference.path);
  if (reference.path.length > 0) context.later.push(() => void shapeOf(reference, reach, { at, text }));
  return reference;
}

export function checkTaskId(id: string, text: string, at: Spot, context: Context): boolean {
  if (context.ids.has(id)) return true;
  if (!context.lostIds) report(at, `there is no task "${id}"`, () => suggest(id, context.ids), { text });
  return false;
}

/** The shape of what a reference reads, once every task is compiled. With `blame`, reports a field that cannot be there. */
export function shapeOf(reference: Reference, reach: Reach, blame?: { at: Spot; text: string }): JsonSchema {
  const found = follow(rootShape(reference, reach), reference.path);
  if ("shape" in found) return found.shape;
  const holder = referenceText({ ...reference, path: reference.path.slice(0, found.depth) });
  const declare = {
    inputs: "declare the input with type: object",
    tasks: "give that task a schema",
    previous: "give that step a schema",
    item: undefined,
    case: undefined,
  };
  const fix = found.fix ?? (found.depth === 0 ? declare[reference.root] : undefined);
  if (blame) report(blame.at, `${holder} ${found.problem}`, fix, { text: blame.text });
  return {};
}

function rootShape(reference: Reference, { context, previous, item }: Reach): JsonSchema {
  if (reference.root === "inputs") return inputShape(own(context.inputs, reference.name));
  if (reference.root === "tasks") return taskShape(context.tasks.get(reference.name));
  if (reference.root === "item") return item?.() ?? {};
  return previous && "shape" in previous ? previous.shape : {};
}
