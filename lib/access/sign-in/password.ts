import { database, transaction } from "../../db/client";
import { note } from "../audit-log";
import { raiseRevision } from "../change";
import { isPasswordRight } from "../passwords";
import { startSession } from "../sessions";
import { email } from "../users";
import { limitAttempts } from "./attempts";
import { isDevicePass, newDevicePass } from "./device";

export interface SignedIn {
  sessionId: string;
  /** For the browser to keep, and to send with its next sign-in. */
  devicePass: string;
}

/** Null for a wrong address or password. `client` is where the request came from. */
export async function signInWithPassword(
  given: string,
  password: string,
  { client, devicePass = "" }: { client: string; devicePass?: string },
): Promise<SignedIn | null> {
  const address = email.safeParse(given).data ?? "";
  const user = await (await database()).user.findUnique({ where: { email: address } });
  const hash = user?.disabledAt === null ? user.passwordHash : null;
  const source = isDevicePass(devicePass, hash) ? { device: devicePass } : { client };
  if (!(await limitAttempts(address, source, () => isPasswordRight(password, hash))) || !user || !hash) {
    // Only an address that we know is recorded: anything else may be a password typed into the wrong field.
    note({ actor: user?.email ?? "anonymous", via: "page" }, { action: "session.refuse", detail: "password" });
    return null;
  }
  return transaction(async (tx) => {
    // The password may have been reset during the slow check. This waits for such a change, which is then seen.
    await raiseRevision(tx);
    const isUnchanged = (await tx.user.count({ where: { id: user.id, passwordHash: hash, disabledAt: null } })) > 0;
    return isUnchanged
      ? { sessionId: await startSession(tx, user, "password"), devicePass: newDevicePass(hash) }
      : null;
  });
}
