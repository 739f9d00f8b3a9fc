import { randomUUID } from "node:crypto";
import { database, transaction, type Rows, type Tx } from "../db/client";
import { record } from "./audit-log";
import { raiseRevision } from "./change";
import type { UserViewer } from "./viewer";

export const SESSION_SECONDS = 30 * 24 * 60 * 60;

// Runglass hears from the identity provider only at a sign-in, so that is when it learns that someone has left.
const PROVIDER_SESSION_SECONDS = 12 * 60 * 60;

/** Gives the new session's id. */
export async function startSession(tx: Tx, user: Rows.User, how: "password" | "single sign-on"): Promise<string> {
  const now = new Date();
  const seconds = how === "password" ? SESSION_SECONDS : PROVIDER_SESSION_SECONDS;
  const session = { id: randomUUID(), expiresAt: new Date(now.getTime() + seconds * 1000) };
  await tx.session.deleteMany({ where: { userId: user.id, expiresAt: { lte: now } } });
  await tx.user.update({ where: { id: user.id }, data: { signedInAt: now, sessions: { create: session } } });
  await record(tx, { actor: user.email, via: "page" }, [{ action: "session.start", detail: how }]);
  return session.id;
}

export async function viewerOfSession(id: string): Promise<UserViewer | null> {
  const user = await (
    await database()
  ).user.findFirst({ where: { disabledAt: null, sessions: { some: { id, expiresAt: { gt: new Date() } } } } });
  return (
    user && { kind: "user", userId: user.id, email: user.email, admin: user.admin, credential: { kind: "session", id } }
  );
}

export async function endSession(id: string): Promise<void> {
  await transaction(async (tx) => {
    await raiseRevision(tx);
    await tx.session.deleteMany({ where: { id } });
  });
}
