import type { Tx } from "../db/client";
import { CountBuffer } from "../db/count-buffer";
import { query, sql, storable } from "../db/sql";
import { sha256 } from "../evidence/hash";
import { HOUR_MS } from "../site/durations";
import { singleton } from "../site/singleton";
import type { Viewer } from "./viewer";

export interface Act {
  action: string;
  project?: string;
  subject?: string;
  /** Never run content, and never a secret. */
  detail?: string;
}

export interface Actor {
  actor: string;
  via: "page" | "api" | "link" | "command" | "server";
}

type Folded = Act & Actor & { at: Date; lastAt: Date; count: number };

interface ShownRun {
  fold: string;
  runId: string;
  count: number;
  lastAt: Date;
}

const FOLD_MS = HOUR_MS;

export function actorOf(viewer: Viewer): Actor {
  if (viewer.kind === "operator") return { actor: "command line", via: "command" };
  if (viewer.kind === "link") return { actor: viewer.visitor?.email ?? "anonymous", via: "link" };
  return { actor: viewer.email, via: viewer.credential.kind === "session" ? "page" : "api" };
}

/** Writes entries in the transaction of what they tell of. */
export async function record(tx: Tx, actor: Actor, acts: readonly Act[]): Promise<void> {
  const data = acts.map(({ action, project, subject, detail }) => ({
    ...actor,
    action,
    project,
    subject: subject && storable(subject),
    detail: detail && storable(detail),
  }));
  await tx.auditEntry.createMany({ data });
}

function addToEntry(tx: Tx, entry: Folded, key: string): Promise<unknown> {
  return tx.auditEntry.upsert({
    where: { fold: sha256(key) },
    create: { ...entry, fold: sha256(key) },
    update: { count: { increment: entry.count }, lastAt: entry.lastAt },
    select: { id: true },
  });
}

function addToRun(tx: Tx, { fold, runId, count, lastAt }: ShownRun): Promise<unknown> {
  // Raw, since a list brings dozens of these and a download thousands.
  return query(
    tx,
    sql`INSERT INTO "AuditedRun" ("runId", "entryId", "count", "lastAt")
      VALUES (${runId}, (SELECT "id" FROM "AuditEntry" WHERE "fold" = ${fold}), ${count}, ${lastAt.getTime()})
      ON CONFLICT ("runId", "entryId") DO UPDATE
      SET "count" = "AuditedRun"."count" + excluded."count", "lastAt" = excluded."lastAt"`,
  );
}

const noted = singleton(
  "audit-entries",
  () =>
    new CountBuffer<Folded | ShownRun>("the audit log", (tx, row, key) =>
      "runId" in row ? addToRun(tx, row) : addToEntry(tx, row, key),
    ),
);

/** Writes what this process has noted so far. */
export function writeNoted(): Promise<void> {
  return noted().flush();
}

/**
 * Notes something that repeats, and the runs that it showed. It is written shortly, so the caller neither waits for
 * the disk nor fails with it.
 */
export function note(actor: Actor, act: Act, runIds: Iterable<string> = []): void {
  const lastAt = new Date();
  const key = JSON.stringify([Math.floor(lastAt.getTime() / FOLD_MS), actor, act]);
  noted().add(key, { ...actor, ...act, at: lastAt, lastAt, count: 1 }, { lastAt });
  const fold = sha256(key);
  // Their keys sort after the entry's, which is therefore written first.
  for (const runId of runIds) noted().add(key + runId, { fold, runId, count: 1, lastAt }, { lastAt });
}
