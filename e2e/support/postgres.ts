import { randomBytes } from "node:crypto";
import pg from "pg";
import type { Site } from "./site";
import { until } from "./wait";

const SERVERS = process.env.RUNGLASS_TEST_POSTGRES?.split(" ") ?? [];

/**
 * A server on which the tests may create databases. With it set, every site under test uses PostgreSQL. Of several,
 * each worker takes its own, since a long transaction in any of a server's databases holds up clearing deleted text.
 */
export const POSTGRES_URL: string | undefined = SERVERS[Number(process.env.VITEST_POOL_ID ?? 0) % SERVERS.length];

/** By the address of a database from `createDatabase`. To connect costs PostgreSQL far more than most statements do. */
const pools = new Map<string, pg.Pool>();

function configFor(url: string) {
  // Rows that a test inserts get their default times in UTC, as the site's own do.
  return { connectionString: url, options: "-c TimeZone=UTC" };
}

async function queryPooled(pool: pg.Pool, text: string, values?: unknown[]) {
  const client = await pool.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    // A dump changes its session's settings.
    client.release(await client.query("RESET ALL").then(() => false, Boolean));
  }
}

export async function queryPostgres(url: string, text: string, values?: unknown[]) {
  const pool = pools.get(url);
  if (pool !== undefined) return queryPooled(pool, text, values);
  const client = new pg.Client(configFor(url));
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
  const pool = new pg.Pool({ ...configFor(url.href), idleTimeoutMillis: 2000, allowExitOnIdle: true });
  // Dropping the database cuts its connections.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  pools.set(url.href, pool);
  function drop() {
    pools.delete(url.href);
    return queryPostgres(serverUrl, `DROP DATABASE ${name} WITH (FORCE)`);
  }
  return { url: url.href, drop };
}

/** Until so many of a site's statements wait for a lock. */
export function untilWaiting(site: Pick<Site, "sql">, count: number) {
  const waiting = `SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`;
  return until(async () => (await site.sql(waiting)).length >= count, "a wait for a lock");
}
