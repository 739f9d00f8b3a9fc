// The thread behind `queryAside`. It answers each statement in turn, on a connection of its own.
import { parentPort, workerData } from "node:worker_threads";
import { messageOf } from "../errors/refusal";
import { lowerThreadPriority } from "../site/share-thread";
import { SqliteConnection, type SqliteResult } from "./sqlite-connection";

export type Question = [sql: string, values: unknown[]];
export type ReaderReply = SqliteResult | { failure: string };

lowerThreadPriority();
const connection = new SqliteConnection(workerData as string);
connection.run("PRAGMA query_only = ON");

function answerTo([sql, values]: Question): ReaderReply {
  try {
    return connection.run(sql, values);
  } catch (error) {
    return { failure: messageOf(error) };
  }
}

parentPort?.on("message", (question: Question) => parentPort?.postMessage(answerTo(question)));
