import { isDatabaseFault } from "./database-fault";

export function isDiskFull(error: unknown): boolean {
  return isDatabaseFault(error, { sqlstate: /^53100$/, message: /SQLITE_FULL|disk is full|No space left/i });
}
