import { codeOf } from "../diagnostics/diagnostic.ts";

/** Whether an error, or the one that caused it, says that the disk or the user's quota is full. */
export const isDiskFull = (error: unknown): boolean =>
  error instanceof Error && (["ENOSPC", "EDQUOT"].includes(codeOf(error) ?? "") || isDiskFull(error.cause));
