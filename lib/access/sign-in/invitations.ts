// Invitations and resets are the same thing: a link with which one person chooses a password, once.
import * as z from "zod";
import { database, type Prisma, type Tx } from "../../db/client";
import { Refusal } from "../../errors/refusal";
import { sha256 } from "../../evidence/hash";
import { DAY_MS } from "../../site/durations";
import { settings } from "../../site/settings";
import { readAddressList } from "../address-list";
import type { Act } from "../audit-log";
import { changeAccess, requireAdmin } from "../change";
import { hashPassword, password } from "../passwords";
import { newSecret, unexpired } from "../secret";
import { forgetAttempts } from "./attempts";
import { requirePasswords, signInSettings } from "./settings";
import { findTeam, joinTeam } from "../teams";
import { findUser } from "../users";
import type { Viewer } from "../viewer";

const INVITATION_DAYS = 7;
const RESET_DAYS = 1;

export const invitation = z.strictObject({
  addresses: z.string().describe("One address, or a pasted list."),
  team: z.string().nullish(),
});

export const invited = z.object({
  people: z.array(
    z.object({
      email: z.string(),
      url: z.string().nullable().describe("Null for someone who can sign in already, or who is disabled."),
      disabled: z.boolean(),
    }),
  ),
  skipped: z.array(z.string()).describe("Lines with no address."),
});

export const chosenPassword = z.object({ token: z.string(), password });

export type Invited = z.infer<typeof invited>;

async function newPasswordLink(tx: Tx, userId: string, days: number): Promise<string> {
  const { secret, hash } = newSecret("rgw");
  await tx.token.deleteMany({ where: { kind: "password", userId } });
  const expiresAt = new Date(Date.now() + days * DAY_MS);
  await tx.token.create({ data: { kind: "password", hash, name: "Password link", userId, expiresAt } });
  return `${settings().url}/join?token=${secret}`;
}

export async function inviteUsers(actor: Viewer, given: z.infer<typeof invitation>): Promise<Invited> {
  requireAdmin(actor);
  const { addresses, skipped } = readAddressList(given.addresses);
  const acts: Act[] = [];
  return changeAccess(
    actor,
    () => acts,
    async (tx) => {
      const team = given.team ? await findTeam(tx, given.team) : null;
      const people: Invited["people"] = [];
      for (const email of addresses) {
        const wasUninvited = (await tx.user.count({ where: { email, invited: false } })) > 0;
        const user = await tx.user.upsert({ where: { email }, create: { email }, update: { invited: true } });
        const disabled = user.disabledAt !== null;
        // For anyone else the link would be a reset that nobody asked for.
        const isNew = !disabled && user.passwordHash === null && user.signedInAt === null;
        if (isNew || wasUninvited) acts.push({ action: "user.invite", subject: email });
        if (team && (await joinTeam(tx, team.id, user.id)))
          acts.push({ action: "team.join", subject: email, detail: team.name });
        const needsPassword = isNew && signInSettings().passwords;
        const url = needsPassword ? await newPasswordLink(tx, user.id, INVITATION_DAYS) : `${settings().url}/sign-in`;
        people.push({ email, url: isNew ? url : null, disabled });
      }
      return { people, skipped };
    },
  );
}

/** The old password works until the link is used. */
export async function createResetLink(actor: Viewer, address: string): Promise<string> {
  requireAdmin(actor);
  requirePasswords();
  const user = await findUser(await database(), address);
  if (user.disabledAt !== null)
    throw new Refusal(409, "user_disabled", `${user.email} is disabled. Enable them first.`);
  return changeAccess(actor, { action: "password.reset", subject: user.email }, (tx) =>
    newPasswordLink(tx, user.id, RESET_DAYS),
  );
}

/** An admin has seen the links that they made, and could open other people's accounts with them after losing the role. */
export async function endLinksMadeBy(tx: Tx, actor: string): Promise<void> {
  const links = await tx.token.findMany({ where: { kind: "password", ...unexpired() }, include: { user: true } });
  // Only the audit log says who made a link. Its entry is written just after it, in the same commit.
  const made = { actor, project: null, action: { in: ["user.invite", "password.reset"] } };
  for (const { id, user, createdAt } of links) {
    if ((await tx.auditEntry.count({ where: { ...made, subject: user?.email, at: { gte: createdAt } } })) > 0)
      await tx.token.deleteMany({ where: { id } });
  }
}

function liveLink(token: string): Prisma.TokenWhereInput {
  return { kind: "password", hash: sha256(token), user: { disabledAt: null }, ...unexpired() };
}

/** Whose password the link sets, or null if it is wrong, used or too old. */
export async function ownerOfPasswordLink(
  token: string,
): Promise<{ id: string; email: string; isNew: boolean } | null> {
  if (!signInSettings().passwords) return null;
  const user = await (await database()).user.findFirst({ where: { tokens: { some: liveLink(token) } } });
  return user && { id: user.id, email: user.email, isNew: user.passwordHash === null };
}

export async function choosePassword({ token, password }: z.infer<typeof chosenPassword>): Promise<void> {
  const spent = new Refusal(
    401,
    "password_link_invalid",
    "This link is wrong, has been used or has expired. Ask an admin for a new one.",
  );
  const owner = await ownerOfPasswordLink(token);
  if (owner === null) throw spent;
  const passwordHash = await hashPassword(password);
  await changeAccess(
    { actor: owner.email, via: "link" },
    { action: "password.set", subject: owner.email },
    async (tx) => {
      if ((await tx.token.deleteMany({ where: liveLink(token) })).count === 0) throw spent;
      await tx.user.update({ where: { id: owner.id }, data: { passwordHash, sessions: { deleteMany: {} } } });
    },
  );
  await forgetAttempts(owner.email);
}
