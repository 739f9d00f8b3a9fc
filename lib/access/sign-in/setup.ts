import * as z from "zod";
import { database } from "../../db/client";
import { Refusal } from "../../errors/refusal";
import { validate } from "../../errors/validate";
import { sha256 } from "../../evidence/hash";
import { settings } from "../../site/settings";
import { changeAccess } from "../change";
import { hashPassword, password } from "../passwords";
import { DEFAULT_PROJECT } from "../projects";
import { retellDeciders } from "../requests/deciders";
import { newSecret } from "../secret";
import { signInSettings } from "./settings";
import { email } from "../users";

export const firstAdmin = z.object({ token: z.string(), email, password: password.optional() });

export async function needsSetup(): Promise<boolean> {
  return (await (await database()).user.count({ where: { admin: true } })) === 0;
}

/** A link that makes the first admin, or null if there is one. It goes to the terminal, which a mere visitor cannot read. */
export async function createSetupLink(): Promise<string | null> {
  if (!(await needsSetup())) return null;
  const { secret, hash } = newSecret("rgs");
  await (await database()).token.create({ data: { kind: "setup", hash, name: "Set-up link" } });
  return `${settings().url}/setup?token=${secret}`;
}

export async function isSetupLinkValid(token: string): Promise<boolean> {
  return (
    (await needsSetup()) &&
    (await (await database()).token.count({ where: { kind: "setup", hash: sha256(token) } })) > 0
  );
}

export async function completeSetup({ token, email, password: given }: z.infer<typeof firstAdmin>): Promise<void> {
  const spent = new Refusal(
    401,
    "setup_link_invalid",
    "This set-up link is wrong or has been used. A site with no admin prints a new one each time it starts.",
  );
  if (!(await isSetupLinkValid(token))) throw spent;
  const passwordHash = signInSettings().passwords
    ? await hashPassword(validate(password, given, "the password"))
    : null;
  await changeAccess(
    { actor: email, via: "link" },
    { action: "site.setup", project: DEFAULT_PROJECT, subject: email, detail: "admin, bodies" },
    async (tx) => {
      if ((await tx.token.deleteMany({ where: { kind: "setup" } })).count === 0) throw spent;
      const { id: userId } = await tx.user.upsert({
        where: { email },
        create: { email, passwordHash, admin: true },
        update: { passwordHash, admin: true, invited: true, disabledAt: null, sessions: { deleteMany: {} } },
      });
      await tx.grant.deleteMany({ where: { userId, projectName: DEFAULT_PROJECT } });
      await tx.grant.create({ data: { userId, projectName: DEFAULT_PROJECT, level: "bodies" } });
      await retellDeciders(tx);
    },
  );
}
