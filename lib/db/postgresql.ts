import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import { messageOf, Refusal } from "../errors/refusal";
import { PrismaClient } from "./generated/postgresql/client";
import type { MigrationDriver } from "./migrate";

const SESSION = [
  // The adapter drops a time's offset.
  "-c TimeZone=UTC",
  // An acknowledgement means that the commit is on disk.
  "-c synchronous_commit=on",
  // An instance whose machine is gone would hold its runs' locks until TCP gave up.
  "-c idle_in_transaction_session_timeout=120s",
  // In large tables a short read can look costly, and compiling it or starting workers takes far longer than it does.
  "-c jit=off",
  "-c max_parallel_workers_per_gather=0",
].join(" ");

/** Gives `sslmode` and `sslrootcert` the meaning that they have for `psql`. By itself the driver reads every mode as `verify-full`. */
function readTlsAsLibpq(parameters: URLSearchParams): void {
  let mode = parameters.get("sslmode") ?? process.env.PGSSLMODE;
  // Node has its own list of authorities, and the driver would look for a file of this name.
  if (parameters.get("sslrootcert") === "system") {
    parameters.delete("sslrootcert");
    mode = "verify-full";
  }
  if (!mode) return;
  parameters.set("sslmode", mode === "no-verify" ? "require" : mode);
  parameters.set("uselibpqcompat", "true");
}

function configFor(url: string): pg.ClientConfig {
  const [address, query] = url.split(/\?(.*)/);
  // Options in the address would take the place of ours.
  const parameters = new URLSearchParams(query);
  parameters.set("options", `${parameters.get("options") ?? ""} ${SESSION}`.trim());
  readTlsAsLibpq(parameters);
  return {
    connectionString: `${address}?${parameters}`,
    fallback_application_name: "runglass",
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  };
}

/** A lost connection also fails its queries and ends. Unheard, as between a pool and its borrower, it would end the process. */
class Connection extends pg.Client {
  constructor(config?: pg.ClientConfig) {
    super(config);
    this.on("error", () => {});
  }
}

export async function connectToPostgresql(url: string): Promise<pg.Client> {
  const connection = new Connection(configFor(url));
  try {
    await connection.connect();
  } catch (error) {
    throw new Refusal(
      503,
      "database_unreachable",
      `Cannot connect to the database that DATABASE_URL names: ${messageOf(error)}.`,
    );
  }
  return connection;
}

export function postgresqlDriver(connection: pg.Client): MigrationDriver {
  return {
    execute: (sql) => connection.query(sql),
    names: async (text) => (await connection.query<[string]>({ text, rowMode: "array" })).rows.flat(),
  };
}

/** Raw queries give 64-bit keys and counts as numbers, as they do on SQLite. */
function withNumbers(rows: Record<string, unknown>[]): Record<string, unknown>[] {
  for (const row of rows)
    for (const column in row) if (typeof row[column] === "bigint") row[column] = Number(row[column]);
  return rows;
}

export function openPostgresql(url: string): PrismaClient {
  return new PrismaClient({ adapter: new PrismaPg({ ...configFor(url), Client: Connection }) }).$extends({
    query: { $queryRaw: async ({ args, query }) => withNumbers((await query(args)) as Record<string, unknown>[]) },
  }) as unknown as PrismaClient;
}
