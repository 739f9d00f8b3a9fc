// Looks for text in everything that a site stores, as someone who took its database could.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { unpack } from "@/lib/db/pack";
import type { Site } from "./site";

function holds(value: unknown, markers: string[]) {
  const bytes = value instanceof ArrayBuffer || value instanceof Uint8Array ? Buffer.from(value as Uint8Array) : null;
  const forms = bytes === null ? [Buffer.from(String(value))] : [bytes, ...unpacked(bytes)];
  return forms
    .map((form) => form.toString("latin1").toLowerCase())
    .some((text) => markers.some((marker) => text.includes(marker.toLowerCase())));
}

/** In a chunk's `payloads`, the packed bytes come after a count and 36 bytes for each payload. */
function unpacked(bytes: Buffer) {
  const counts = bytes.length < 4 ? [] : [bytes.readUInt32BE(), bytes.readUInt32LE()];
  return [0, ...counts.map((count) => 4 + 36 * (count % 2 ** 31))].flatMap((start) => {
    try {
      return [unpack(bytes.subarray(start))];
    } catch {
      return [];
    }
  });
}

/** Those of a SQLite site's files that hold one of some ASCII markers, in any case. */
export function filesWith(site: Site, ...markers: string[]) {
  return ["runglass.db", "runglass.db-wal"].filter((name) => {
    const file = path.join(site.dataDir, name);
    // Closing the file in this process would drop a `LocalSite`'s locks, and the next command would delete its log.
    return existsSync(file) && holds(execFileSync("cat", [file], { maxBuffer: Infinity }), markers);
  });
}

/** The columns that hold one of some ASCII markers in any case, packed or not, and on SQLite the files that do. */
export async function placesOf(site: Site, ...markers: string[]) {
  const isPostgres = Boolean(site.env.DATABASE_URL);
  const tables = await site.sql(
    isPostgres
      ? `SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema()`
      : `SELECT name FROM sqlite_schema WHERE type = 'table' AND sql NOT LIKE 'CREATE VIRTUAL%'`,
  );
  const places = new Set<string>();
  for (const { name } of tables)
    for (const row of await site.sql(`SELECT * FROM "${name}"`))
      for (const [column, value] of Object.entries(row)) if (holds(value, markers)) places.add(`${name}.${column}`);
  return [...places, ...(isPostgres ? [] : filesWith(site, ...markers))];
}
