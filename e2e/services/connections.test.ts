import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { connectToPostgresql, openPostgresql } from "@/lib/db/postgresql";
import { refusalOf } from "@/lib/http/problem";
import { OwnPostgres, POSTGRES_BIN } from "../support/own-postgres";

describe.skipIf(!POSTGRES_BIN)("a PostgreSQL server", () => {
  let server: OwnPostgres;
  beforeAll(async () => {
    vi.stubEnv("RUNGLASS_LOG_LEVEL", "error");
    const settings = ["max_connections = 6", "superuser_reserved_connections = 3"];
    server = await OwnPostgres.start({ tls: true, settings });
  });
  afterAll(() => server.close());

  async function open(url: string) {
    const connection = await connectToPostgresql(url);
    onTestFinished(() => connection.end());
    return connection;
  }

  test("with a certificate of its own takes sslmode=require, and verify-full still checks it", async () => {
    const connection = await open(`${server.url}?sslmode=require`);
    const { rows } = await connection.query("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()");
    expect(rows).toEqual([{ ssl: true }]);
    for (const query of ["sslmode=verify-full", "sslrootcert=system"])
      await expect(connectToPostgresql(`${server.url}?${query}`)).rejects.toThrow(/self.signed/);
  });

  test("that has no connection left gives 503, which exporters retry", async () => {
    const admin = await open(server.url);
    await admin.query("CREATE ROLE site LOGIN");
    await admin.query("CREATE DATABASE site OWNER site");
    const db = await openPostgresql(server.url.replace("postgres@", "site@").replace(/postgres$/, "site"));
    onTestFinished(() => db.$disconnect());
    for (let count = 0; count < 2; count++) await open(server.url);

    const attempts = [
      () => db.run.count(),
      () => db.$queryRaw`SELECT 1`,
      () => db.$transaction((tx) => tx.run.count()),
    ];
    for (const attempt of attempts) expect(await attempt().catch(refusalOf)).toMatchObject({ status: 503 });
  });
});
