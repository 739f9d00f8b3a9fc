import { randomUUID } from "node:crypto";
import { database } from "../db/client";
import { isPasswordRight } from "./passwords";
import { email } from "./users";
import type { UserViewer } from "./viewer";

export const SESSION_SECONDS = 30 * 24 * 60 * 60;

/** Gives the new session's id, or null for a wrong address or password. */
export async function signInWithPassword(address: string, password: string): Promise<string | null> {
  const db = await database();
  const user = await db.user.findUnique({ where: { email: email.safeParse(address).data ?? "", disabledAt: null } });
  if (!(await isPasswordRight(password, user?.passwordHash ?? null)) || user === null) return null;
  const session = await db.session.create({
    data: { id: randomUUID(), userId: user.id, expiresAt: new Date(Date.now() + SESSION_SECONDS * 1000) },
  });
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
  const db = await database();
  await db.$transaction([
    db.session.deleteMany({ where: { id } }),
    db.site.updateMany({ data: { accessRevision: { increment: 1 } } }),
  ]);
}
