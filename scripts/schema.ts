import { readFileSync } from "node:fs";
import type { Dialect } from "../lib/db/dialect";

export const DIALECTS: readonly Dialect[] = ["sqlite", "postgresql"];
export const SCHEMA_FILE = "prisma/schema.prisma";

/** The schema as it stood at the last migration, which the next one is a diff from. */
export const MIGRATED_SCHEMA_FILE = "prisma/migrations/migrated-schema.txt";

export function schemaFor(dialect: Dialect, file: string = SCHEMA_FILE): string {
  return readFileSync(file, "utf8").replaceAll('postgresql"', `${dialect}"`);
}
