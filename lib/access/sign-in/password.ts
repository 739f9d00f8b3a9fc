import { database, transaction } from "../../db/client";
import { note } from "../audit-log";
import { raiseRevision } from "../change";
import { isPasswordRight } from "../passwords";
import { startSession } from "../sessions";
import { email } from "../users";
import { limitAttempts } from "./attempts";

/** Gives the new session's id, or null for a wrong address or password. `client` is where the request came from. */
export async function signInWithPassword(given: string, password: string, client: string): Promise<string | null> {
  const address = email.safeParse(given).data ?? "";
  const user = await (await database()).user.findUnique({ where: { email: address } });
  const hash = user?.disabledAt === null ? user.passwordHash : null;
  if (!(await limitAttempts(address, client, () => isPasswordRight(password, hash))) || user === null) {
    // Only an address that we know is recorded: anything else may be a password typed into the wrong field.
    note({ actor: user?.email ?? "anonymous", via: "page" }, { action: "session.refuse", detail: "password" });
    return null;
  }
  return transaction(async (tx) => {
    // The password may have been reset during the slow check. This waits for such a change, which is then seen.
    await raiseRevision(tx);
    const isUnchanged = (await tx.user.count({ where: { id: user.id, passwordHash: hash, disabledAt: null } })) > 0;
    return isUnchanged ? startSession(tx, user, "password") : null;
  });
}
