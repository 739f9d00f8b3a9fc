// Decides whether the database that the settings name is a site to work on, and makes or upgrades one when that is asked.
import { existsSync } from "node:fs";
import { codeOf, messageOf, Refusal } from "../errors/refusal";
import { makeDataDir, makePrivateFile } from "../site/data-dir";
import { newSite } from "../site/new-site";
import { settings } from "../site/settings";
import type { Dialect } from "./dialect";
import { fileInUse, isOpenElsewhere, refuseIfListenedTo } from "./earlier-server";
import { formatOf, migrate, type StoredFormat, type MigrationDriver } from "./migrate";
import { refuseIfRetired } from "./retired";
import { takeUpgradeSnapshot } from "./snapshots";
import { keepDatabasePrivate, sqliteDriver, sqliteFile, withConnection } from "./sqlite-file";

type Work<Result> = (dialect: Dialect, driver: MigrationDriver) => Promise<Result>;

export interface Upgrade {
  found: StoredFormat;
  snapshot?: string;
}

function noSite(url: string | null): Refusal {
  const message =
    url === null
      ? `There is no site in ${settings().dataDir}. Set RUNGLASS_DATA to its data folder, or DATABASE_URL to its database.`
      : "There is no site in the database that DATABASE_URL names. Check that setting.";
  return new Refusal(404, "no_site", `${message} "runglass serve" makes a new one.`);
}

async function onPostgresql<Result>(url: string, work: Work<Result>): Promise<Result> {
  const postgresql = await import("./postgresql");
  const connection = await postgresql.connectToPostgresql(url);
  return work("postgresql", postgresql.postgresqlDriver(connection)).finally(() => connection.end());
}

function onSqlite<Result>(mayCreate: boolean, work: Work<Result>): Promise<Result> {
  const file = sqliteFile();
  if (!mayCreate && !existsSync(file)) throw noSite(null);
  makeDataDir();
  makePrivateFile(file);
  keepDatabasePrivate(file);
  return withConnection(file, (connection) => {
    refuseIfRetired(connection, file);
    // A migration may rebuild a table, and dropping the old one must not cascade.
    connection.exec("PRAGMA journal_mode = WAL; PRAGMA foreign_keys = OFF");
    return work("sqlite", sqliteDriver(connection));
  }).catch((error: unknown) => {
    if (!/^SQLITE_(NOTADB|CORRUPT)/.test(codeOf(error) ?? "")) throw error;
    const message = `${file} is damaged (${messageOf(error)}). Keep it, and put a backup into a new data folder with "runglass restore".`;
    throw new Refusal(500, "database_damaged", message);
  });
}

/** Gives `work` a site of any format that this release knows. A null `url` means SQLite. */
async function withSite<Result>(
  url: string | null,
  work: (format: StoredFormat, ...found: Parameters<Work<Result>>) => Promise<Result>,
): Promise<Result> {
  const { isAllowed, announce } = newSite();
  const onceMade: Work<Result> = async (dialect, driver) => {
    const format = await formatOf(dialect, driver);
    if (format !== "empty") return work(format, dialect, driver);
    if (!isAllowed) throw noSite(url);
    if ((await migrate(dialect, driver)) === "empty")
      announce(url === null ? settings().dataDir : "the database that DATABASE_URL names");
    return work("current", dialect, driver);
  };
  return url === null ? onSqlite(isAllowed, onceMade) : onPostgresql(url, onceMade);
}

/** Refuses a site that is missing or retired. */
export function findSite(url: string | null): Promise<StoredFormat> {
  return withSite(url, async (format) => format);
}

/** Also refuses a site of an earlier format, whose server may still be running. */
export async function requireCurrentSite(url: string | null): Promise<void> {
  if ((await findSite(url)) === "current") return;
  const how = url === settings().postgresUrl ? "" : ", with DATABASE_URL unset";
  const message = `This site was written by an earlier Runglass. Stop its server, and run "runglass upgrade" or "runglass serve"${how}.`;
  throw new Refusal(409, "needs_upgrade", message);
}

export async function upgradeSite(): Promise<Upgrade> {
  const { postgresUrl } = settings();
  const isShared = postgresUrl === null && (await isOpenElsewhere(sqliteFile()));
  return withSite(postgresUrl, async (format, dialect, driver) => {
    if (format === "current") return { found: format };
    let snapshot: string | undefined;
    const found = await migrate(dialect, driver, async (last) => {
      if (dialect === "postgresql") return refuseIfListenedTo(driver);
      if (isShared) throw fileInUse(sqliteFile());
      snapshot = await takeUpgradeSnapshot(sqliteFile(), last).catch((error: unknown) => {
        const message = `Cannot take a snapshot in ${settings().dataDir} (${messageOf(error)}), so nothing was upgraded. It needs as much free space as the database takes.`;
        throw new Refusal(500, "snapshot_failed", message);
      });
    });
    return { found, snapshot };
  });
}
