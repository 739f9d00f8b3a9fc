import { once } from "node:events";
import { Worker } from "node:worker_threads";
import pLimit from "p-limit";
import { bundledPath } from "../site/bundled";
import { singleton } from "../site/singleton";
import { database, dialect } from "./client";
import { sqliteFile } from "./sqlite-file";
import type { ReaderReply, Question } from "./reader-thread";
import { query, rowsOfResult, type Sql } from "./sql";

const reader = singleton("reader-thread", () => ({ inTurn: pLimit(1), thread: null as Worker | null }));

function startThread(): Worker {
  // Next's bundler would take `new Worker` for a module of its own to build.
  const thread = Reflect.construct(Worker, [bundledPath("cli/reader-thread.js"), { workerData: sqliteFile() }]);
  return thread.once("error", () => (reader().thread = null));
}

async function ask(question: Question): Promise<ReaderReply> {
  const thread = (reader().thread ??= startThread());
  thread.postMessage(question);
  const [answer] = (await once(thread, "message")) as [ReaderReply];
  return answer;
}

/** For a read that can take long. SQLite works in this process, where it would stop every other request meanwhile. */
export async function queryAside<Row>(statement: Sql): Promise<Row[]> {
  const db = await database();
  if (dialect() !== "sqlite") return query(db, statement);
  const answer = await reader().inTurn(ask, [statement.sql, statement.values]);
  if ("failure" in answer) throw new Error(answer.failure);
  return rowsOfResult(answer);
}
