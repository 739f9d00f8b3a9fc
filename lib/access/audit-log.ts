import type { Tx } from "../db/client";
import { CountBuffer } from "../db/count-buffer";
import { storable } from "../db/sql";
import { sha256 } from "../evidence/hash";
import type { Level } from "../levels/level";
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

const noted = singleton(
  "audit-entries",
  () =>
    new CountBuffer<Folded>("the audit log", (tx, entry, key) =>
      tx.auditEntry.upsert({
        where: { fold: sha256(key) },
        create: { ...entry, fold: sha256(key) },
        update: { count: { increment: entry.count }, lastAt: entry.lastAt },
        select: { id: true },
      }),
    ),
);

/** Writes what this process has noted so far. */
export function writeNoted(): Promise<void> {
  return noted().flush();
}

/** Notes something that repeats. It is written shortly, so the caller neither waits for the disk nor fails with it. */
export function note(actor: Actor, act: Act): void {
  const now = new Date();
  const key = JSON.stringify([Math.floor(now.getTime() / FOLD_MS), actor, act]);
  noted().add(key, { ...actor, ...act, at: now, lastAt: now, count: 1 }, { lastAt: now });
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
