// The server of an earlier release would go on writing its own format into an upgraded database, and acknowledge it.
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "libsql";
import { codeOf, Refusal } from "../errors/refusal";
import type { MigrationDriver } from "./migrate";
import { CHANNEL } from "./topics";

// For a server that has just been told to stop.
const PATIENCE_MS = 1000;
const LONGEST_PAUSE_MS = 40;

function stillRunning(sign: string): Refusal {
  const message = `Nothing was upgraded, since an earlier Runglass may still be running: ${sign}. Stop it, and try again.`;
  return new Refusal(409, "site_in_use", message);
}

function isHeld(file: string): boolean {
  if (![file, `${file}-wal`].every(existsSync)) return false;
  let connection: Database.Database | undefined;
  try {
    connection = new Database(file);
    connection.exec("PRAGMA busy_timeout = 0; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT");
    return false;
  } catch (error) {
    // Any other fault shows when the site is opened.
    return codeOf(error) === "SQLITE_BUSY";
  } finally {
    connection?.close();
  }
}

/** Call it before this process opens the file, since a connection that has run a query outlives its `close`. */
export async function isOpenElsewhere(file: string): Promise<boolean> {
  const end = performance.now() + PATIENCE_MS;
  // SQLite keeps the file open while it waits, so two processes that start together would wait for each other.
  while (isHeld(file)) {
    if (performance.now() > end) return true;
    await sleep(Math.random() * LONGEST_PAUSE_MS);
  }
  return false;
}

export function fileInUse(file: string): Refusal {
  return stillRunning(`another process has ${file} open`);
}

/** Every server listens for the others' writes, and none of this release does before the upgrade. */
export async function refuseIfListenedTo(driver: MigrationDriver): Promise<void> {
  const listeners = await driver.names(
    `SELECT pid::text FROM pg_stat_activity WHERE datname = current_database() AND query = 'LISTEN ${CHANNEL}'`,
  );
  if (listeners.length > 0) throw stillRunning(`it is connected to PostgreSQL (backend ${listeners.join(", ")})`);
}
