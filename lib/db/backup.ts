// A backup is a data folder: the database as it stood at one moment, and the two secrets that belong with it.
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { messageOf, Refusal } from "../errors/refusal";
import { cannotWrite } from "../site/cannot-write";
import { dataFile, makeDataDir } from "../site/data-dir";
import { findSecret, SECRET_KINDS, secretInFolder, type Fingerprints, type SecretKind } from "../site/secrets";
import { settings } from "../site/settings";
import { dialect } from "./client";
import { findSite } from "./find-site";
import { bringBack } from "./retired";
import { copyDatabase, placeDatabase } from "./snapshots";
import { column, SQLITE_FILE, sqliteFile, withConnection } from "./sqlite-file";

interface Held {
  kind: SecretKind;
  /** Null if it is lost. */
  text: string | null;
}

function requireSqlite(): void {
  if (dialect() === "sqlite") return;
  const message =
    "DATABASE_URL is set, and this command is for SQLite. Use pg_dump, and keep the two secrets with the dump.";
  throw new Refusal(400, "not_sqlite", message);
}

/** The secrets that a database has been used with, each looked for by its fingerprint. */
async function secretsOf(file: string, find: (kind: SecretKind, id: string) => string | null): Promise<Held[]> {
  const known = await withConnection(
    file,
    (connection) => connection.prepare(`SELECT "signingKeyId", "secretId" FROM "Site"`).get() as Fingerprints,
  );
  return SECRET_KINDS.flatMap((kind) => {
    const id = known[kind.column];
    return id === null ? [] : { kind, text: find(kind, id) };
  });
}

/** If it fails, it leaves none of the files that it began, so that it can be tried again. */
async function writeSite(folder: string, secrets: Held[], copy: (draft: string) => Promise<void>): Promise<void> {
  const begun: string[] = [];
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    await placeDatabase(path.join(folder, SQLITE_FILE), async (draft) => {
      await copy(draft);
      for (const { kind, text } of secrets) {
        const file = path.join(folder, kind.file);
        if (text === null || existsSync(file)) continue;
        begun.push(file);
        writeFileSync(file, text, { mode: 0o600, flush: true });
      }
    });
  } catch (error) {
    for (const file of begun) rmSync(file, { force: true });
    throw cannotWrite(folder, error);
  }
}

function lostOf(secrets: Held[]): SecretKind[] {
  return secrets.flatMap(({ kind, text }) => (text === null ? kind : []));
}

/** Works on a site of any format, since a backup is the way back from an upgrade. Gives the secrets that are lost. */
export async function backUp(folder: string): Promise<SecretKind[]> {
  requireSqlite();
  await findSite(null);
  const secrets = await secretsOf(sqliteFile(), findSecret);
  if (existsSync(folder) && !statSync(folder).isDirectory())
    throw new Refusal(409, "not_a_folder", `${folder} is a file, and a backup is a folder. Name a new or empty one.`);
  if (existsSync(folder) && readdirSync(folder).length > 0) {
    throw new Refusal(409, "folder_not_empty", `${folder} is not empty. Give each backup a folder of its own.`);
  }
  await writeSite(folder, secrets, (draft) => copyDatabase(sqliteFile(), draft));
  return lostOf(secrets);
}

/** What SQLite finds wrong with a file, if anything. */
export function damageIn(file: string): Promise<string | null> {
  return withConnection(file, (connection) => {
    const [verdict = "no verdict"] = column(connection, "PRAGMA quick_check(1)");
    column(connection, `SELECT 1 FROM "Site"`);
    return verdict === "ok" ? null : verdict;
  }).catch(messageOf);
}

/** Gives the secrets that the backup lacks. */
export async function restore(folder: string): Promise<SecretKind[]> {
  requireSqlite();
  const source = path.join(folder, SQLITE_FILE);
  if (!existsSync(source)) {
    const message = `${folder} has no ${SQLITE_FILE}. Name a folder that "runglass backup" wrote.`;
    throw new Refusal(400, "not_a_backup", message);
  }
  // A write-ahead log left by the old database would be played into the restored one.
  if ([sqliteFile(), `${sqliteFile()}-wal`].some(existsSync)) {
    const message = `${settings().dataDir} holds a site already. Stop it and move that folder away, or set RUNGLASS_DATA to a new one.`;
    throw new Refusal(409, "site_exists", message);
  }
  const damage = await damageIn(source);
  if (damage !== null) throw new Refusal(400, "damaged_backup", `The backup is damaged (${damage}). Use another.`);

  const secrets = await secretsOf(source, (kind, id) => {
    const present = secretInFolder(kind, id);
    if (present !== null || !existsSync(dataFile(kind.file))) return present ?? secretInFolder(kind, id, folder);
    // It may be the only copy, as in the data folder of a site on PostgreSQL.
    const message = `${dataFile(kind.file)} is another ${kind.name} than the backup's, and may still be needed. Set RUNGLASS_DATA to a new folder.`;
    throw new Refusal(409, "other_secrets", message);
  });
  makeDataDir();
  await writeSite(settings().dataDir, secrets, async (draft) => {
    await copyDatabase(source, draft);
    await withConnection(draft, bringBack);
  });
  return lostOf(secrets);
}
