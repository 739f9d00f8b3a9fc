// Writes lib/db/generated: a Prisma client for each dialect, and the migrations as a module that bundles like any other.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { makeGraphSparse } from "./param-graph";
import { DIALECTS, schemaFor } from "./schema";

const OUTPUT = "lib/db/generated";

rmSync(OUTPUT, { recursive: true, force: true });
mkdirSync(OUTPUT, { recursive: true });

for (const dialect of DIALECTS) {
  const schemaFile = `${OUTPUT}/${dialect}.prisma`;
  writeFileSync(schemaFile, schemaFor(dialect).replace(`../${OUTPUT}`, "."));
  execFileSync(process.execPath, ["node_modules/prisma/build/index.js", "generate", "--schema", schemaFile], {
    stdio: "pipe",
    // Naming any file as the schema engine stops Prisma from downloading one that generating does not need.
    env: { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: "1" },
  });
  makeGraphSparse(`${OUTPUT}/${dialect}`);
}

const migrations = DIALECTS.map((dialect) => {
  const folder = `prisma/migrations/${dialect}`;
  const names = readdirSync(folder).filter((name) => /^\d/.test(name));
  return [
    dialect,
    names.sort().map((name) => ({ name, sql: readFileSync(`${folder}/${name}/migration.sql`, "utf8") })),
  ];
});
writeFileSync(
  `${OUTPUT}/migrations.ts`,
  `export const MIGRATIONS = ${JSON.stringify(Object.fromEntries(migrations))};\n`,
);
