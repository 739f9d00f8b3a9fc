import { readFileSync } from "node:fs";
import { PrismaLibSql } from "@prisma/adapter-libsql";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import type { DiffTarget, SchemaEngine } from "@prisma/schema-engine-wasm";
import type { Dialect } from "../lib/db/dialect";
import { SCHEMA_FILE, schemaFor } from "./schema";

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

/** The clients take run keys as `Int`, which keeps them numbers. Only PostgreSQL's integer needs widening for them. */
function withWideKeys(schema: string): string {
  return schema.replace(/^( +(?:key|runKey) +)Int\b/gm, "$1BigInt");
}

function target(dialect: Dialect, file: string): DiffTarget {
  const schema = schemaFor(dialect, file);
  const content = dialect === "postgresql" ? withWideKeys(schema) : schema;
  return { tag: "schemaDatamodel", files: [{ path: SCHEMA_FILE, content }] };
}

const Engine = await loadEngine();

/** The SQL that leads to today's schema from an earlier one's file, or from nothing. */
export async function sqlSince(dialect: Dialect, file: string | null): Promise<string> {
  // A diff of two schemas runs no query, but the engine insists on an adapter.
  const adapter = new PrismaLibSql({ url: ":memory:" });
  const engine = await Engine.new(
    { datamodels: [[SCHEMA_FILE, schemaFor(dialect)]] },
    () => {},
    bindMigrationAwareSqlAdapterFactory(adapter),
  );
  const { stdout } = await engine.diff({
    from: file === null ? { tag: "empty" } : target(dialect, file),
    to: target(dialect, SCHEMA_FILE),
    script: true,
    exitCode: null,
    filters: { externalTables: [], externalEnums: [] },
  });
  return stdout ?? "";
}
