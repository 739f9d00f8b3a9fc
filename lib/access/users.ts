import * as z from "zod";
import type { Rows, Tx } from "../db/client";
import { Refusal } from "../errors/refusal";
import { validate } from "../errors/validate";
import { changeAccess, requireAdmin } from "./change";
import { hashPassword, password } from "./passwords";
import { retellDeciders } from "./requests/deciders";
import type { Viewer } from "./viewer";

export const email = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(/^[^\s@,;<>\p{C}]+@[^\s@,;<>\p{C}]+$/u, "must be an email address, such as name@example.com");

export const newUser = z.object({ email, password, admin: z.boolean().default(false) });

export async function findUser(tx: Tx, address: string): Promise<Rows.User> {
  const user = await tx.user.findUnique({ where: { email: validate(email, address, "the email address") } });
  if (user !== null) return user;
  throw new Refusal(404, "no_such_user", `No user has the address ${address}. Add them first.`);
}

export async function addUser(actor: Viewer, given: z.input<typeof newUser>): Promise<Rows.User> {
  requireAdmin(actor);
  const { email, password, admin } = validate(newUser, given, "the new user");
  const passwordHash = await hashPassword(password);
  return changeAccess(
    actor,
    { action: "user.add", subject: email, detail: admin ? "admin" : undefined },
    async (tx) => {
      if (await tx.user.findUnique({ where: { email } }))
        throw new Refusal(409, "user_exists", `A user with the address ${email} exists already.`);
      const user = await tx.user.create({ data: { email, passwordHash, admin } });
      if (admin) await retellDeciders(tx);
      return user;
    },
  );
}
