import { isDatabaseFault } from "../errors/database-fault";

// PostgreSQL's own codes, which unlike its messages are not translated: a lost connection (08), no more connections,
// memory or disk (53), a shutdown or a cancelled statement (57), a deadlock, a lock not to be had, and a standby.
const PASSING_SQLSTATE = /^(?:(?:08|53|57)\w{3}|40001|40P01|55P03|25006|25P03)$/;

// SQLite's, the network's and the pool's faults have no such code, and their text is what survives Prisma's wrapping.
const PASSING_MESSAGE =
  /SQLITE_(BUSY|FULL|IOERR)|database is locked|disk is full|disk I\/O error|No space left|ECONN|EPIPE|ETIMEDOUT|timed? ?out|Can't reach database|closed the connection|Connection terminated|terminating connection|connection error|database system is|too many (clients|(database )?connections)|deadlock|read-only transaction|Unable to start a transaction|was copied to PostgreSQL/i;

/** Whether the database is busy, full or away, so that the same request may work later. */
export function isDatabaseUnavailable(error: unknown): boolean {
  return isDatabaseFault(error, { sqlstate: PASSING_SQLSTATE, message: PASSING_MESSAGE });
}

const AWAY = {
  sqlstate: /^(?:08\w{3}|57P0[1-3]|25006)$/,
  message: /ECONNRE|Can't reach database|closed the connection|Connection terminated|connection error/i,
};

/** Whether PostgreSQL is stopped, starting or failing over, which lasts longer than being busy does. */
export function isDatabaseAway(error: unknown): boolean {
  return isDatabaseFault(error, AWAY);
}
