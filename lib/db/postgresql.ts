import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import { messageOf, Refusal } from "../errors/refusal";
import { PrismaClient } from "./generated/postgresql/client";
import { migrate } from "./migrate";

function configFor(url: string): pg.ClientConfig {
  // The adapter drops a time's offset, so every connection must be in UTC.
  return { connectionString: url, options: "-c TimeZone=UTC", connectionTimeoutMillis: 10_000, keepAlive: true };
}

export async function connect(url: string): Promise<pg.Client> {
  const connection = new pg.Client(configFor(url));
  // A lost connection also fails its queries and ends; unheard, this event would end the process.
  connection.on("error", () => {});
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

export async function openPostgresql(url: string): Promise<PrismaClient> {
  const connection = await connect(url);
  try {
    await migrate("postgresql", {
      execute: (sql) => connection.query(sql),
      names: async (text) => (await connection.query<[string]>({ text, rowMode: "array" })).rows.flat(),
    });
  } finally {
    await connection.end();
  }
  return new PrismaClient({ adapter: new PrismaPg(configFor(url)) });
}
