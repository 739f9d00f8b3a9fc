import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 10_000;

/** Another connection has SQLite's write lock, and nothing has been done. */
export class LockHeld extends Error {
  readonly isLockHeld = true;

  constructor() {
    super("SQLITE_BUSY: database is locked");
  }
}

/** Tries until the write lock is free, and lets the thread do other work meanwhile. */
export async function withWriteLock<Result>(attempt: () => Result | Promise<Result>): Promise<Result> {
  for (const deadline = performance.now() + PATIENCE_MS; ; await sleep(1)) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof Error && "isLockHeld" in error) || performance.now() > deadline) throw error;
    }
  }
}
