// SQLite needs free space even to delete. So a disk that runs low gets a file of ballast, which gives way only to
// signing in and to removals.
import { randomBytes } from "node:crypto";
import { appendFile, stat, statfs, truncate } from "node:fs/promises";
import { isDiskFull } from "../errors/disk-full";
import { MIB } from "../errors/limits";
import { codeOf } from "../errors/refusal";
import { dataFile } from "./data-dir";
import { settings } from "./settings";

export const LOW_DISK_BYTES = 1024 * MIB;

const RESERVE_BYTES = 64 * MIB;
// The write-ahead log up to its checkpoint, and half as much again.
const WORKING_BYTES = 24 * MIB;
// Anyone can try to sign in, so that must not use the reserve up.
const ONLY_FOR_REMOVALS_BYTES = 16 * MIB;

const reserveFile = (): string => dataFile("reserve");

/** Infinite on PostgreSQL, whose disk is not ours to see. */
export async function freeDiskBytes(): Promise<number> {
  if (settings().postgresUrl !== null) return Infinity;
  const { bavail, bsize } = await statfs(settings().dataDir);
  return bavail * bsize;
}

function reservedBytes(): Promise<number> {
  return stat(reserveFile()).then(
    ({ size }) => size,
    (error: unknown) => (codeOf(error) === "ENOENT" ? 0 : Promise.reject(error)),
  );
}

/** Whether there was anything to give. */
async function release(bytes: number, keptBytes: number): Promise<boolean> {
  const size = await reservedBytes();
  if (size <= keptBytes) return false;
  await truncate(reserveFile(), Math.max(keptBytes, size - bytes));
  return true;
}

/** As far as that leaves the database room to work. */
export async function fillReserve(): Promise<void> {
  // Random, since some file systems store zeros in no space.
  while ((await reservedBytes()) < RESERVE_BYTES && (await freeDiskBytes()) >= WORKING_BYTES + MIB)
    await appendFile(reserveFile(), randomBytes(MIB), { mode: 0o600 });
}

export async function makeRoomForRemoval(): Promise<void> {
  const lacking = WORKING_BYTES - (await freeDiskBytes());
  if (lacking > 0) await release(lacking, 0);
}

/** For a small write that can be tried again. It gets a little at a time, since ingest takes whatever is left over. */
export async function withReserve<Result>(write: () => Promise<Result>): Promise<Result> {
  for (let bytes = MIB / 2; ; bytes *= 2) {
    try {
      return await write();
    } catch (error) {
      if (!isDiskFull(error) || !(await release(bytes, ONLY_FOR_REMOVALS_BYTES))) throw error;
    }
  }
}
