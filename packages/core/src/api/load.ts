import type { Program } from "../graph/program.ts";
import { type LoadOptions, loadProgram } from "../run/load-program.ts";
import { builtins } from "./builtins.ts";
import type { ResumeOptions } from "./options.ts";

export function loadOptions({ env = process.env, plugins = [], ...options }: ResumeOptions): LoadOptions {
  const { provider, model, schedule, tokens, costUsd, concurrency } = options;
  return {
    env,
    plugins: [...builtins(env), ...plugins],
    overrides: { provider, model, schedule, tokens, costUsd, concurrency },
  };
}

export const load = (spec: string, options: ResumeOptions = {}): Promise<Program> =>
  loadProgram(spec, loadOptions(options));
