import * as z from "zod";
import { database } from "../../db/client";
import { Refusal } from "../../errors/refusal";
import { changeAccess } from "../change";
import { hashPassword, isPasswordRight, password } from "../passwords";
import { limitAttempts } from "./attempts";
import { requirePasswords, signInSettings } from "./settings";
import { requireUser, type UserViewer, type Viewer } from "../viewer";

export const passwordChange = z.object({ current: z.string(), password });

export interface Account {
  /** False for someone who signs in through the provider alone: a password would outlive their account there. */
  hasPassword: boolean;
  sessions: number;
  teams: string[];
}

export async function accountOf({ userId }: UserViewer): Promise<Account> {
  const user = await (
    await database()
  ).user.findUniqueOrThrow({
    where: { id: userId },
    include: { teams: { include: { team: true } }, sessions: { where: { expiresAt: { gt: new Date() } } } },
  });
  return {
    hasPassword: signInSettings().passwords && user.passwordHash !== null,
    sessions: user.sessions.length,
    teams: user.teams.map(({ team }) => team.name).sort(),
  };
}

/** It ends every session but the one that asks. */
export async function changePassword(viewer: Viewer, given: z.infer<typeof passwordChange>): Promise<void> {
  const { userId, email, credential } = requireUser(viewer);
  requirePasswords();
  const user = await (await database()).user.findUniqueOrThrow({ where: { id: userId } });
  if (!(await limitAttempts(email, { device: credential.id }, () => isPasswordRight(given.current, user.passwordHash))))
    throw new Refusal(
      403,
      "wrong_password",
      "That is not your current password. If you have lost it, ask an admin for a reset link.",
    );
  const passwordHash = await hashPassword(given.password);
  await changeAccess(viewer, { action: "password.set", subject: email }, async (tx) => {
    await tx.user.update({ where: { id: userId }, data: { passwordHash } });
    await tx.session.deleteMany({ where: { userId, id: { not: credential.id } } });
    await tx.token.deleteMany({ where: { userId, kind: "password" } });
  });
}

export async function signOutEverywhere(viewer: Viewer): Promise<void> {
  const { userId, email } = requireUser(viewer);
  await changeAccess(viewer, { action: "session.end_all", subject: email }, (tx) =>
    tx.session.deleteMany({ where: { userId } }),
  );
}
