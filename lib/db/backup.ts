// A backup is a data folder: the database as it stood at one moment, and the two secrets that belong with it.
import {
  chmodSync,
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { copyFile } from "node:fs/promises";
import path from "node:path";
import type Database from "libsql";
import { messageOf, Refusal } from "../errors/refusal";
import { dataFile } from "../site/data-dir";
import { loadSecrets, SECRET_FILE, SIGNING_KEY_FILE, type Secrets } from "../site/secrets";
import { settings } from "../site/settings";
import { dialect, SQLITE_FILE } from "./client";
import { requireOwnSecrets, type Fingerprints } from "./site-secrets";
import { connectToFile, migrateFile } from "./sqlite";

function requireSqlite(): void {
  if (dialect() === "sqlite") return;
  const message =
    "DATABASE_URL is set, and this command is for SQLite. Use pg_dump, and keep the two secrets with the dump.";
  throw new Refusal(400, "not_sqlite", message);
}

/** Other commands make a site where there is none, but a backup or a copy of a new, empty one would only mislead. */
export function existingSqliteFile(): string {
  const file = path.join(settings().dataDir, SQLITE_FILE);
  if (existsSync(file)) return file;
  throw new Refusal(404, "no_site", `There is no site in ${settings().dataDir}. Set RUNGLASS_DATA to its data folder.`);
}

function flush(file: string): void {
  const descriptor = openSync(file, "r+");
  fsyncSync(descriptor);
  closeSync(descriptor);
}

/** The database gets its name last, so a folder that has it is whole. */
async function placeDatabase(folder: string, write: (draft: string) => Promise<void>): Promise<void> {
  const draft = path.join(folder, `${SQLITE_FILE}.partial`);
  try {
    await write(draft);
    chmodSync(draft, 0o600);
    flush(draft);
    renameSync(draft, path.join(folder, SQLITE_FILE));
  } finally {
    for (const suffix of ["", "-wal", "-shm"]) rmSync(draft + suffix, { force: true });
  }
}

function withConnection<Result>(file: string, work: (connection: Database.Database) => Result): Result {
  const connection = connectToFile(file);
  try {
    return work(connection);
  } finally {
    connection.close();
  }
}

/** Opening the database in the usual way would upgrade it, and a backup is the way back from an upgrade. */
function secretsOf(file: string): Secrets {
  const secrets = loadSecrets();
  const known = withConnection(file, (connection) =>
    connection.prepare(`SELECT "signingKeyId", "secretId" FROM "Site"`).get(),
  );
  requireOwnSecrets(secrets, known as Fingerprints);
  return secrets;
}

export async function backUp(folder: string): Promise<void> {
  requireSqlite();
  const file = existingSqliteFile();
  const { secret, signingKey } = secretsOf(file);
  if (existsSync(folder) && !statSync(folder).isDirectory())
    throw new Refusal(409, "not_a_folder", `${folder} is a file, and a backup is a folder. Name a new or empty one.`);
  if (existsSync(folder) && readdirSync(folder).length > 0) {
    throw new Refusal(409, "folder_not_empty", `${folder} is not empty. Give each backup a folder of its own.`);
  }
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const secrets = { [SECRET_FILE]: secret, [SIGNING_KEY_FILE]: signingKey.export({ type: "pkcs8", format: "pem" }) };
  await placeDatabase(folder, async (draft) => {
    // One read transaction, which writers do not wait for.
    withConnection(file, (connection) => connection.prepare("VACUUM INTO ?").run([draft]));
    for (const [name, text] of Object.entries(secrets))
      writeFileSync(path.join(folder, name), text, { mode: 0o600, flush: true });
  });
}

/** What SQLite finds wrong with a file, if anything. */
export function damageIn(file: string): string | null {
  try {
    return withConnection(file, (connection) => {
      const [verdict] = connection.prepare("PRAGMA quick_check(1)").raw().all().flat();
      connection.prepare(`SELECT 1 FROM "Site"`).all();
      return verdict === "ok" ? null : String(verdict);
    });
  } catch (error) {
    return messageOf(error);
  }
}

export async function restore(folder: string): Promise<void> {
  requireSqlite();
  const { dataDir } = settings();
  const missing = [SQLITE_FILE, SECRET_FILE, SIGNING_KEY_FILE].find((name) => !existsSync(path.join(folder, name)));
  if (missing !== undefined) {
    throw new Refusal(400, "not_a_backup", `${folder} has no ${missing}. Name a folder that "runglass backup" wrote.`);
  }
  // A write-ahead log left by the old database would be played into the restored one.
  if ([SQLITE_FILE, `${SQLITE_FILE}-wal`].some((name) => existsSync(dataFile(name)))) {
    const message = `${dataDir} holds a site already. Stop it and move that folder away, or set RUNGLASS_DATA to a new one.`;
    throw new Refusal(409, "site_exists", message);
  }
  await placeDatabase(dataDir, async (draft) => {
    await copyFile(path.join(folder, SQLITE_FILE), draft);
    const damage = damageIn(draft);
    if (damage !== null) throw new Refusal(400, "damaged_backup", `The backup is damaged (${damage}). Use another.`);
    for (const name of [SECRET_FILE, SIGNING_KEY_FILE]) await copyFile(path.join(folder, name), dataFile(name));
  });
  await migrateFile(dataFile(SQLITE_FILE));
}
