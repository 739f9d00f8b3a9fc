import * as z from "zod";
import type { Rows, Tx } from "../db/client";
import { Refusal } from "../errors/refusal";
import { actorOf, type Act } from "./audit-log";
import { changeAccess, requireAdmin } from "./change";
import { removeRequests } from "./requests/decide";
import { retellDeciders } from "./requests/deciders";
import { endLinksMadeBy } from "./sign-in/invitations";
import { findUser } from "./users";
import type { Viewer } from "./viewer";

export const userChange = z
  .strictObject({
    admin: z.boolean().optional(),
    disabled: z.boolean().optional(),
    unbind: z
      .literal(true)
      .optional()
      .describe("Forget who they are at the identity provider, until their next sign-in."),
  })
  .refine((change) => Object.keys(change).length > 0, "must have admin, disabled or unbind");

/** Someone who has never signed in does not count as another admin, since their invitation may be lost. */
async function keepAnAdmin(tx: Tx, leaving: Rows.User): Promise<void> {
  if (!leaving.admin || leaving.disabledAt !== null) return;
  const canSignIn = [{ passwordHash: { not: null } }, { signedInAt: { not: null } }];
  if ((await tx.user.count({ where: { id: { not: leaving.id }, admin: true, disabledAt: null, OR: canSignIn } })) > 0)
    return;
  throw new Refusal(
    409,
    "last_admin",
    `${leaving.email} is the last admin who can sign in. Make someone else an admin first.`,
  );
}

export async function changeUser(
  actor: Viewer,
  address: string,
  { admin, disabled, unbind }: z.infer<typeof userChange>,
): Promise<void> {
  requireAdmin(actor);
  await changeAccess(
    actor,
    (acts: Act[]) => acts,
    async (tx) => {
      const user = await findUser(tx, address);
      if (admin === false || disabled === true) {
        await keepAnAdmin(tx, user);
        await endLinksMadeBy(tx, user.email);
      }
      const disabledAt = disabled === undefined ? undefined : disabled ? (user.disabledAt ?? new Date()) : null;
      await tx.user.update({ where: { id: user.id }, data: { admin, disabledAt } });
      await retellDeciders(tx);
      if (unbind)
        await tx.user.update({
          where: { id: user.id },
          data: { issuer: null, subject: null, sessions: { deleteMany: {} } },
        });
      if (disabled) {
        await tx.session.deleteMany({ where: { userId: user.id } });
        await tx.token.deleteMany({ where: { userId: user.id, kind: "password" } });
      }
      const actions = [
        admin !== undefined && (admin ? "user.promote" : "user.demote"),
        disabled !== undefined && (disabled ? "user.disable" : "user.enable"),
        unbind && "user.unbind",
      ];
      return actions.flatMap((action) => (action ? [{ action, subject: user.email }] : []));
    },
  );
}

/** Their grants, tokens, links and requests go too. The audit log keeps what they did. */
export async function removeUser(actor: Viewer, address: string): Promise<void> {
  requireAdmin(actor);
  await changeAccess<Rows.User>(
    actor,
    ({ email }) => ({ action: "user.remove", subject: email }),
    async (tx) => {
      const user = await findUser(tx, address);
      await keepAnAdmin(tx, user);
      await endLinksMadeBy(tx, user.email);
      await removeRequests(tx, actorOf(actor), { askerId: user.id });
      return tx.user.delete({ where: { id: user.id } });
    },
  );
}
