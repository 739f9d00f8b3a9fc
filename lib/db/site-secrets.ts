import { Refusal } from "../errors/refusal";
import { loadSecrets, SECRET_FILE, SIGNING_KEY_FILE, type Secrets } from "../site/secrets";
import { asyncSingleton } from "../site/singleton";
import { database, type Rows } from "./client";

export type Fingerprints = Pick<Rows.Site, "signingKeyId" | "secretId">;

/** A database that has not been used with any secrets yet takes all. */
export function requireOwnSecrets(secrets: Secrets, { signingKeyId, secretId }: Fingerprints): void {
  if (signingKeyId === null || (signingKeyId === secrets.keyId && secretId === secrets.secretId)) return;
  throw new Refusal(
    500,
    "wrong_secrets",
    `This database belongs to a site with another ${signingKeyId === secrets.keyId ? "sign-in secret" : "signing key"}. ` +
      `Copy the files ${SECRET_FILE} and ${SIGNING_KEY_FILE} from that site's data folder, or set RUNGLASS_SECRET and RUNGLASS_SIGNING_KEY to their contents.`,
  );
}

/** The site's secrets, refused unless they are the ones that this database was first used with. */
export const siteSecrets = asyncSingleton("secrets", async (): Promise<Secrets> => {
  const secrets = loadSecrets();
  const db = await database();
  await db.site.updateMany({
    where: { signingKeyId: null },
    data: { signingKeyId: secrets.keyId, secretId: secrets.secretId },
  });
  requireOwnSecrets(secrets, await db.site.findFirstOrThrow());
  return secrets;
});
