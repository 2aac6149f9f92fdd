// The program that a landing's guard starts. Its argument is the workspace.
import { finishLanding } from "./plan.ts";

void finishLanding(String(process.argv[2]));
