// A SQLite file that was copied to PostgreSQL is retired. Its mark is a trigger on every table, so that a server that
// still has it open, or an earlier release, cannot write to it either.
import type Database from "libsql";
import { Refusal } from "../errors/refusal";
import { column } from "./sqlite-file";

// `isDatabaseUnavailable` knows these words, so that a sender keeps its data and tries again.
const RETIRED = "this site was copied to PostgreSQL";

function marksIn(connection: Database.Database): string[] {
  return column(connection, "SELECT name FROM sqlite_schema WHERE type = 'trigger' AND name GLOB 'retired_*'");
}

export function retire(connection: Database.Database, tables: readonly string[]): void {
  for (const table of tables) {
    for (const change of ["INSERT", "UPDATE", "DELETE"]) {
      connection.exec(`CREATE TRIGGER "retired_${table}_${change}" BEFORE ${change} ON "${table}"
        BEGIN SELECT RAISE(ABORT, '${RETIRED}'); END`);
    }
  }
}

export function bringBack(connection: Database.Database): void {
  for (const name of marksIn(connection)) connection.exec(`DROP TRIGGER "${name}"`);
}

export function refuseIfRetired(connection: Database.Database, file: string): void {
  if (marksIn(connection).length === 0) return;
  const remedy = `Set DATABASE_URL to that database. To go back, run "runglass restore" on this folder, with RUNGLASS_DATA naming a new one.`;
  throw new Refusal(409, "site_retired", `${file} is retired: ${RETIRED}. ${remedy}`);
}
