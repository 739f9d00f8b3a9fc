// A program that begins to migrate the site that its environment names, and is killed once some tables exist.
import { migrate } from "@/lib/db/migrate";
import * as postgresql from "@/lib/db/postgresql";
import * as sqlite from "@/lib/db/sqlite-file";
import { settings } from "@/lib/site/settings";

const { postgresUrl } = settings();
const driver =
  postgresUrl === null
    ? sqlite.sqliteDriver(sqlite.connectToFile(sqlite.sqliteFile()))
    : postgresql.postgresqlDriver(await postgresql.connectToPostgresql(postgresUrl));

// A cache this small makes SQLite write pages of the unfinished migration to its files.
if (postgresUrl === null) await driver.execute("PRAGMA journal_mode = WAL; PRAGMA cache_size = 1");
await migrate(postgresUrl === null ? "sqlite" : "postgresql", {
  ...driver,
  async execute(sql) {
    await driver.execute(sql);
    if (sql.includes('CREATE TABLE "Run"')) process.kill(process.pid, "SIGKILL");
  },
});
