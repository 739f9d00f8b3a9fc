import { messageOf } from "./refusal";

/** PostgreSQL's own codes, and the texts of faults that have none, which are what survives Prisma's wrapping. */
interface FaultSigns {
  sqlstate: RegExp;
  message: RegExp;
}

interface WrappedError {
  code?: unknown;
  originalCode?: unknown;
  cause?: unknown;
  meta?: { driverAdapterError?: unknown };
}

/** The code that PostgreSQL gave, however deep Prisma has wrapped it. */
export function sqlstateOf(error: unknown): string | undefined {
  if (typeof error !== "object" || error === null) return undefined;
  const { originalCode, cause, meta } = error as WrappedError;
  return typeof originalCode === "string" ? originalCode : sqlstateOf(cause ?? meta?.driverAdapterError);
}

/** Whether an error, or one that it wraps, shows either sign. */
export function isDatabaseFault(error: unknown, signs: FaultSigns): boolean {
  if (typeof error !== "object" || error === null) return false;
  const { code, originalCode, cause, meta } = error as WrappedError;
  return (
    signs.sqlstate.test(String(originalCode ?? code)) ||
    signs.message.test(messageOf(error)) ||
    isDatabaseFault(cause ?? meta?.driverAdapterError, signs)
  );
}
