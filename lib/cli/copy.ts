import type { Command } from "commander";
import { settings } from "../site/settings";
import { print, tell } from "./output";

export function addCopy(program: Command): void {
  program
    .command("copy")
    .description("copy the SQLite site in RUNGLASS_DATA into the empty PostgreSQL database that DATABASE_URL names")
    .action(async (_options: unknown, command: Command) => {
      const url = settings().postgresUrl ?? command.error("error: set DATABASE_URL to the database to copy into");
      const rows = await (await import("../db/copy")).copyToPostgresql(url);
      for (const [table, count] of rows) await print(`${table}\t${count}\n`);
      tell(`Copied the site. Start Runglass with this DATABASE_URL; the secrets in ${settings().dataDir} stay in use.`);
      tell("The SQLite file is retired. It still holds every run, so remove it once you are sure of the copy.");
    });
}
