// A notification only says "look again", so losing one costs time and never data.
import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { repeat } from "../site/repeat";
import { settings } from "../site/settings";
import { singleton } from "../site/singleton";
import { database, dialect, type Tx } from "./client";
import { query, sql } from "./sql";
import { CHANNEL, isRunTopic } from "./topics";
import { countWatchedRuns } from "./live-runs";

const EVERYTHING = "*";
const RELAYED = Symbol("relayed");

// PostgreSQL refuses a notification of 8,000 bytes, and with it the commit.
const MAX_MESSAGE_BYTES = 7900;

const bus = singleton("notifications", () => ({ id: randomUUID(), emitter: new EventEmitter().setMaxListeners(0) }));

/** Calls `listener` when a topic may have changed, until the function that is returned is called. */
export function subscribe(topics: readonly string[], listener: () => void): () => void {
  const { emitter } = bus();
  const runs = topics.filter(isRunTopic).length;
  countWatchedRuns(runs);
  for (const topic of [...topics, EVERYTHING]) emitter.on(topic, listener);
  return () => {
    countWatchedRuns(-runs);
    for (const topic of [...topics, EVERYTHING]) emitter.off(topic, listener);
  };
}

/** Tells this process. Call it after the commit. */
export function notifyHere(topics: Iterable<string>): void {
  const all = [...topics];
  for (const topic of all) bus().emitter.emit(topic);
  if (all.length > 0) bus().emitter.emit(RELAYED, all);
}

/** For a thread whose listeners are on another. */
export function relayNotifications(relay: (topics: string[]) => void): void {
  bus().emitter.on(RELAYED, relay);
}

function messagesOf(sender: string, topics: readonly string[]): string[] {
  const room = MAX_MESSAGE_BYTES - sender.length;
  const messages: string[][] = [];
  let left = 0;
  for (const given of topics) {
    const topic = Buffer.byteLength(given) < room ? given : EVERYTHING;
    const bytes = Buffer.byteLength(topic) + 1;
    if (bytes > left) {
      messages.push([sender]);
      left = room;
    }
    messages.at(-1)?.push(topic);
    left -= bytes;
  }
  return messages.map((words) => words.join(" "));
}

/** Tells the other instances when `tx` commits. */
export async function notifyOthers(tx: Tx, topics: readonly string[]): Promise<void> {
  if (dialect() !== "postgresql") return;
  for (const message of messagesOf(bus().id, topics)) await tx.$executeRaw`SELECT pg_notify(${CHANNEL}, ${message})`;
}

async function listenToPostgresql(url: string): Promise<void> {
  const connection = await (await import("./postgresql")).connectToPostgresql(url);
  try {
    connection.on("notification", ({ payload = "" }) => {
      const [sender, ...topics] = payload.split(" ");
      if (sender !== bus().id) notifyHere(topics);
    });
    await connection.query(`LISTEN ${CHANNEL}`);
    notifyHere([EVERYTHING]);
    await once(connection, "end");
  } finally {
    await connection.end();
  }
}

function pollSqlite(): () => Promise<void> {
  let seen: unknown;
  return async () => {
    // It changes when another connection, such as a command's, commits.
    const [row] = await query<{ data_version: unknown }>(await database(), sql`PRAGMA data_version`);
    if (row?.data_version !== seen) notifyHere([EVERYTHING]);
    seen = row?.data_version;
  };
}

export function listenToOtherProcesses(): void {
  const { postgresUrl } = settings();
  repeat("Listening for changes", 250, postgresUrl === null ? pollSqlite() : () => listenToPostgresql(postgresUrl));
}
