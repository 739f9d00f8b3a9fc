import { database, dialect } from "./client";

/** The size of the whole database, indexes and free pages included. */
export async function databaseBytes(): Promise<number> {
  const db = await database();
  const [row] = await (dialect() === "sqlite"
    ? db.$queryRaw<{ size: number }[]>`SELECT page_count * page_size AS "size" FROM pragma_page_count, pragma_page_size`
    : db.$queryRaw<{ size: number }[]>`SELECT pg_database_size(current_database()) AS "size"`);
  return Number(row?.size);
}
