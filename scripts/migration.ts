// `npm run migration -- NAME` writes the SQL, for both dialects, of what has changed in the schema since the last one.
import { copyFileSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { DIALECTS, MIGRATED_SCHEMA_FILE, SCHEMA_FILE } from "./schema";
import { sqlSince } from "./schema-diff";

const name = process.argv[2] ?? "";
if (!/^[a-z_]+$/.test(name)) throw new Error("Name the migration, as in: npm run migration -- add_comments");

for (const dialect of DIALECTS) {
  const root = `prisma/migrations/${dialect}`;
  const folder = `${root}/${String(readdirSync(root).length + 1).padStart(4, "0")}_${name}`;
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/migration.sql`, await sqlSince(dialect, MIGRATED_SCHEMA_FILE));
  console.log(`${folder}/migration.sql`);
}
copyFileSync(SCHEMA_FILE, MIGRATED_SCHEMA_FILE);
