import { messageOf } from "../errors/refusal";

// Prisma wraps each driver's errors differently for raw queries, model queries and commits; their text is what survives.
const PASSING_FAULTS =
  /SQLITE_(BUSY|FULL|IOERR)|database is locked|disk is full|disk I\/O error|No space left|ECONN|EPIPE|ETIMEDOUT|timed? ?out|Can't reach database|closed the connection|Connection terminated|terminating connection|connection error|database system is|too many (clients|connections)|deadlock|read-only transaction|Unable to start a transaction/i;

/** Whether the database is busy, full or away, so that the same request may work later. */
export function isDatabaseUnavailable(error: unknown): boolean {
  return (
    PASSING_FAULTS.test(messageOf(error)) ||
    (error instanceof Error && error.cause !== undefined && isDatabaseUnavailable(error.cause))
  );
}
