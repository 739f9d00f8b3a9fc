import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

/** Gives the run, and every program that it starts, a temporary folder that is deleted at its end. */
export default function setup() {
  const folder = mkdtempSync(path.join(tmpdir(), "runglass-"));
  // PostgreSQL and nginx run as other users when the tests run as root.
  chmodSync(folder, 0o711);
  Object.assign(process.env, { TMPDIR: folder, TEMP: folder });
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
