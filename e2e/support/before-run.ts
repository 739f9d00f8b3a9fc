import { chmodSync, existsSync, mkdtempSync, rmSync, statfsSync } from "node:fs";
import { freemem, tmpdir } from "node:os";
import path from "node:path";

const IN_MEMORY = "/dev/shm";
const ROOMY_BYTES = 8 * 2 ** 30;

/** Every commit waits for the disk, and a busy disk stalls all the tests at once. None of them needs its files to last. */
function quickestFolder() {
  if (process.env.TMPDIR || !existsSync(IN_MEMORY)) return tmpdir();
  const { bavail, bsize } = statfsSync(IN_MEMORY);
  return Math.min(bavail * bsize, freemem()) >= ROOMY_BYTES ? IN_MEMORY : tmpdir();
}

/** Gives the run, and every program that it starts, a temporary folder that is deleted at its end. */
export default function setup() {
  const folder = mkdtempSync(path.join(quickestFolder(), "runglass-"));
  // PostgreSQL and nginx run as other users when the tests run as root.
  chmodSync(folder, 0o711);
  Object.assign(process.env, { TMPDIR: folder, TEMP: folder });
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
