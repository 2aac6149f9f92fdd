// The keys that let a task succeed though some of its work fails: `allow_failure` and `keep`.

import type { Task } from "../graph/task.ts";
import { isApproval, isCommand, runsSpec } from "../graph/traits.ts";
import type { TaskEntry } from "../spec/schema.ts";
import type { Written } from "../spec/source.ts";
import { inside, lostAKey, report } from "../spec/source.ts";
import { describe } from "../spec/values.ts";
import type { Context } from "./context.ts";

export function compileAllowance(
  task: Task,
  { value, at }: Written<TaskEntry>,
  { registry }: Context,
): Task["mayFail"] {
  const { allow_failure: written } = value;
  const here = inside(at, "allow_failure");
  if (task.steps.every(({ specialist }) => isApproval(registry, specialist))) {
    return void report(
      here,
      "an approval cannot be allowed to fail: what needs it would run after a no",
      "remove allow_failure",
      "key",
    );
  }
  if (written === true) return { percent: 100 };
  if (value.for_each === undefined || value.keep) {
    const why = value.keep ? "under keep, the other items' failures don't count" : "this task has no items to count";
    return void report(here, why, "write allow_failure: true");
  }
  const [, number, sign] = /^\s*(\d+(?:\.\d+)?(?=\s*%)|\d+)\s*(%?)\s*$/.exec(String(written)) ?? [];
  if (number && !sign) return { count: Number(number) };
  if (number && Number(number) <= 100) return { percent: Number(number) };
  return void report(here, `${describe(written)} is no number or share of items`, "write true, 3 or 10%");
}

export function compileKeep(task: Task, { value, at }: Written<TaskEntry>, { registry }: Context): Task["keep"] {
  const here = inside(at, "keep");
  const last = task.steps.at(-1);
  const isVerified =
    value.check !== undefined ||
    value.done_when !== undefined ||
    task.checks.length > 0 ||
    last?.schema !== undefined ||
    task.steps.some(({ specialist }) => isCommand(registry, specialist) || runsSpec(registry, specialist));
  if (value.for_each === undefined) {
    if (!lostAKey(at)) report(here, '"keep" goes only with "for_each"', "list the alternatives under for_each", "key");
  } else if (!isVerified && !lostAKey(at)) {
    report(
      here,
      "keep chooses among the verified items, and nothing verifies these",
      "add a check or done_when",
      "key",
    );
  }
  return value.keep;
}
