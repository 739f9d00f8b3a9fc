// Whole copies of a SQLite site. The one from before an upgrade is the way back, and goes after a week, since it holds
// every run, deleted or not.
import { closeSync, existsSync, fsyncSync, openSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { dataFile, makePrivateFile } from "../site/data-dir";
import { DAY_MS } from "../site/durations";
import { settings } from "../site/settings";
import { withConnection } from "./sqlite-file";

const KEPT_MS = 7 * DAY_MS;
const PREFIX = "before-upgrade-";

export interface Snapshot {
  file: string;
  keptUntil: Date;
}

/** A database gets its name last, so a file that has it is whole. */
export async function placeDatabase(file: string, write: (draft: string) => Promise<void>): Promise<void> {
  const draft = `${file}.partial`;
  const removeDraft = (): void =>
    ["", "-wal", "-shm", "-journal"].forEach((end) => rmSync(draft + end, { force: true }));
  removeDraft();
  try {
    makePrivateFile(draft);
    await write(draft);
    const descriptor = openSync(draft, "r+");
    fsyncSync(descriptor);
    closeSync(descriptor);
    renameSync(draft, file);
  } finally {
    removeDraft();
  }
}

/** One read transaction, which writers do not wait for. */
export async function copyDatabase(file: string, to: string): Promise<void> {
  await withConnection(file, (connection) => connection.prepare("VACUUM INTO ?").run([to]));
}

/** Named for its format, so that an upgrade that fails again and again leaves one. */
export async function takeUpgradeSnapshot(file: string, lastMigration: string): Promise<string> {
  const snapshot = dataFile(`${PREFIX}${lastMigration.slice(0, 4)}.db`);
  await placeDatabase(snapshot, (draft) => copyDatabase(file, draft));
  return snapshot;
}

/** Removes the snapshots that have had their week, and gives the others. */
export function expireSnapshots(): Snapshot[] {
  const { dataDir } = settings();
  const names = existsSync(dataDir) ? readdirSync(dataDir).filter((name) => name.startsWith(PREFIX)) : [];
  return names.map(dataFile).flatMap((file) => {
    const keptUntil = new Date((statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) + KEPT_MS);
    if (keptUntil.getTime() > Date.now()) return { file, keptUntil };
    rmSync(file, { force: true });
    return [];
  });
}
