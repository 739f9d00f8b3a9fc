// The least that an ingest route could do: commit one row, durably.
import Database from "libsql";

let insert;

function prepareInsert() {
  const database = new Database(process.env.BASELINE_DATABASE);
  database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE rows (body TEXT)");
  return database.prepare("INSERT INTO rows VALUES (?)");
}

export async function POST(request) {
  const { lastInsertRowid } = (insert ??= prepareInsert()).run(await request.text());
  return Response.json({ traceId: String(lastInsertRowid) });
}
