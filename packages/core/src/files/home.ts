import { homedir } from "node:os";
import type { Env } from "../spec/secrets.ts";

export const homeOf = (env: Env): string => env.HOME || homedir();

/** A path as a shell reads it, where a leading `~` is the home folder. */
export const withHome = (path: string, env: Env): string => path.replace(/^~(?=\/|$)/, () => homeOf(env));
