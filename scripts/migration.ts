// `npm run migration -- NAME` writes the SQL, for both dialects, of what has changed in the schema since the last one.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { PrismaLibSql } from "@prisma/adapter-libsql";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import type { DiffTarget, SchemaEngine } from "@prisma/schema-engine-wasm";
import type { Dialect } from "../lib/db/dialect";
import { DIALECTS, MIGRATED_SCHEMA_FILE, SCHEMA_FILE, schemaFor } from "./schema";

interface EngineModule {
  SchemaEngine: typeof SchemaEngine;
  __wbg_set_wasm(exports: WebAssembly.Exports): void;
}

// The WebAssembly engine ships in npm, where the native one is a download.
async function loadEngine(): Promise<typeof SchemaEngine> {
  const glue = (await import("@prisma/schema-engine-wasm/schema_engine_bg" as string)) as EngineModule &
    WebAssembly.ModuleImports;
  const bytes = readFileSync("node_modules/@prisma/schema-engine-wasm/schema_engine_bg.wasm");
  const { instance } = await WebAssembly.instantiate(bytes, { "./schema_engine_bg.js": glue });
  glue.__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as () => void)();
  return glue.SchemaEngine;
}

function target(dialect: Dialect, file: string): DiffTarget {
  return { tag: "schemaDatamodel", files: [{ path: SCHEMA_FILE, content: schemaFor(dialect, file) }] };
}

const name = process.argv[2] ?? "";
const redo = name === "--redo";
if (!redo && !/^[a-z_]+$/.test(name)) throw new Error("Name the migration, as in: npm run migration -- add_comments");

const Engine = await loadEngine();
for (const dialect of DIALECTS) {
  // A diff of two schemas runs no query, but the engine insists on an adapter.
  const adapter = new PrismaLibSql({ url: ":memory:" });
  const engine = await Engine.new(
    { datamodels: [[SCHEMA_FILE, schemaFor(dialect)]] },
    () => {},
    bindMigrationAwareSqlAdapterFactory(adapter),
  );
  const { stdout } = await engine.diff({
    from: redo ? { tag: "empty" } : target(dialect, MIGRATED_SCHEMA_FILE),
    to: target(dialect, SCHEMA_FILE),
    script: true,
    exitCode: null,
    filters: { externalTables: [], externalEnums: [] },
  });
  const root = `prisma/migrations/${dialect}`;
  const folder = `${root}/${redo ? "0001_tables" : `${String(readdirSync(root).length + 1).padStart(4, "0")}_${name}`}`;
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/migration.sql`, stdout ?? "");
  console.log(`${folder}/migration.sql`);
}
copyFileSync(SCHEMA_FILE, MIGRATED_SCHEMA_FILE);
