import { isDatabaseUnavailable } from "../db/unavailable";
import { isDiskFull } from "../errors/disk-full";
import { codeOf, isRefusal, messageOf } from "../errors/refusal";
import { settings } from "../site/settings";

function fullDisk(error: unknown): string {
  if (codeOf(error) === "ENOSPC") return "A disk";
  return settings().postgresUrl === null ? `The disk of ${settings().dataDir}` : "PostgreSQL's disk";
}

/** Why a command failed, for the one who ran it. */
export function describeFailure(error: unknown): string {
  if (isRefusal(error) || !(error instanceof Error)) return messageOf(error);
  if (isDiskFull(error)) return `${fullDisk(error)} is full. Make room on it, and run the command again.`;
  // A stack trace helps only with a fault of ours.
  return codeOf(error) !== undefined || isDatabaseUnavailable(error) ? error.message : String(error.stack);
}
