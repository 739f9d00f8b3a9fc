import { messageOf } from "./refusal";

// PostgreSQL's own code, and the texts of SQLite and the system, which are what survives Prisma's wrapping.
const FULL_SQLSTATE = "53100";
const FULL_MESSAGE = /SQLITE_FULL|disk is full|No space left/i;

interface CausedError {
  code?: unknown;
  originalCode?: unknown;
  cause?: unknown;
  meta?: { driverAdapterError?: unknown };
}

export function isDiskFull(error: unknown): boolean {
  if (typeof error !== "object" || error === null) return false;
  const { code, originalCode, cause, meta } = error as CausedError;
  return (
    (originalCode ?? code) === FULL_SQLSTATE ||
    FULL_MESSAGE.test(messageOf(error)) ||
    isDiskFull(cause ?? meta?.driverAdapterError)
  );
}
