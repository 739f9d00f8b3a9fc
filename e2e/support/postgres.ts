import { randomBytes } from "node:crypto";
import pg from "pg";

/** A server on which the tests may create databases. With it set, every site under test uses PostgreSQL. */
export const POSTGRES_URL = process.env.RUNGLASS_TEST_POSTGRES;

export async function queryPostgres(url: string, text: string, values?: unknown[]) {
  // Rows that a test inserts get their default times in UTC, as the site's own do.
  const client = new pg.Client({ connectionString: url, options: "-c TimeZone=UTC" });
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

export async function createDatabase(serverUrl: string) {
  const url = new URL(serverUrl);
  const name = `runglass_test_${randomBytes(6).toString("hex")}`;
  url.pathname = `/${name}`;
  await queryPostgres(serverUrl, `CREATE DATABASE ${name}`);
  await queryPostgres(serverUrl, `ALTER DATABASE ${name} SET timezone = 'Pacific/Auckland'`);
  return { url: url.href, drop: () => queryPostgres(serverUrl, `DROP DATABASE ${name} WITH (FORCE)`) };
}
