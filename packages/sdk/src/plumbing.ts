// What the engine and the built-in plugins both need. Only what docs/plugins.md describes is part of the contract.
export { DURATION_PATTERN, LONGEST_TIMER_MS, parseDuration } from "./duration.ts";
export { condenseStreams, joinStreams, splitStreams } from "./output/condense.ts";
export { bubblewrapStartError } from "./processes/bubblewrap-error.ts";
export { allowedEnvironment, TOOLCHAIN_VARIABLES } from "./processes/environment.ts";
export { endGroup } from "./processes/process-group.ts";
export { liveProcessStat } from "./processes/process-stat.ts";
export { startWatchdog } from "./processes/watchdog.ts";
export { matchInTime, runWithin } from "./time-limit.ts";
