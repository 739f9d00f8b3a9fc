import { transaction, type Tx } from "../db/client";
import { storable } from "../db/sql";
import { sha256 } from "../evidence/hash";
import type { Level } from "../levels/level";
import { repeat } from "../site/repeat";
import { shutdown } from "../site/shutdown";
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

const FOLD_MS = 60 * 60 * 1000;
const WRITE_EVERY_MS = 500;
// While the database takes no writes, entries wait in memory, up to this many.
const MAX_WAITING = 50_000;
const MAX_PER_COMMIT = 100;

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

const waiting = singleton("audit", () => {
  repeat("Writing the audit log", WRITE_EVERY_MS, writeNoted);
  shutdown().signal.addEventListener("abort", () => void writeNoted().catch(() => {}));
  return { entries: new Map<string, Folded>(), writing: Promise.resolve() };
});

async function writeBatch(batch: readonly [string, Folded][]): Promise<void> {
  const written = batch.map(([key, entry]) => ({ key, entry, data: { ...entry, fold: sha256(key) } }));
  await transaction(async (tx) => {
    // In one order, so that two instances cannot each hold a row that the other waits for.
    for (const { data } of written.toSorted((a, b) => (a.key < b.key ? -1 : 1))) {
      const update = { count: { increment: data.count }, lastAt: data.lastAt };
      await tx.auditEntry.upsert({ where: { fold: data.fold }, create: data, update, select: { id: true } });
    }
  });
  // What was noted during the commit stays for the next.
  for (const { key, entry, data } of written) if ((entry.count -= data.count) === 0) waiting().entries.delete(key);
}

/** Writes what this process has noted so far. */
export function writeNoted(): Promise<void> {
  const state = waiting();
  const write = async (): Promise<void> => {
    const entries = [...state.entries];
    while (entries.length > 0) await writeBatch(entries.splice(0, MAX_PER_COMMIT));
  };
  return (state.writing = state.writing.then(write, write));
}

/** Notes something that repeats. It is written shortly, so the caller neither waits for the disk nor fails with it. */
export function note(actor: Actor, act: Act): void {
  const { entries } = waiting();
  const now = new Date();
  const key = JSON.stringify([Math.floor(now.getTime() / FOLD_MS), actor, act]);
  const known = entries.get(key);
  if (known !== undefined) Object.assign(known, { lastAt: now, count: known.count + 1 });
  else if (entries.size < MAX_WAITING) entries.set(key, { ...actor, ...act, at: now, lastAt: now, count: 1 });
}

/** A read at bodies. The command line is left out: whoever has it can read the database with no trace anyway. */
export function noteRead(viewer: Viewer, action: string, project: string, runId?: string): void {
  if (viewer.kind === "operator") return;
  note(actorOf(viewer), {
    action,
    project,
    subject: runId,
    detail: viewer.kind === "link" ? viewer.linkId : undefined,
  });
}

/** A list shows titles at bodies. The words of a search are left out, since they are what someone expects a run to say. */
export function noteListing(viewer: Viewer, scope: ReadonlyMap<string, Level>, words: string | undefined): void {
  for (const [project, level] of scope) {
    if (level === "bodies") noteRead(viewer, words?.trim() ? "run.search" : "run.list", project);
  }
}
