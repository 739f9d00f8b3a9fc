import { createPublicKey, type KeyObject } from "node:crypto";
import { isRefusal } from "../errors/refusal";
import { isEndorsed, threadSecretOf } from "../site/kept-secrets";
import { repeat } from "../site/repeat";
import * as kept from "../site/secrets";
import { asyncSingleton } from "../site/singleton";
import { database, type Rows, type Tx } from "./client";

/** How long a running process may go on with secrets that a rotation has replaced. */
export const SECRETS_CHECK_MS = 500;

/** The public key, and the former keys that it vouches for. */
export async function publicKeysUnder(db: Tx, publicKey: KeyObject): Promise<Map<string, KeyObject>> {
  const former = (await db.formerKey.findMany({ orderBy: { id: "asc" } })).filter((key) => isEndorsed(key, publicKey));
  const keys = [publicKey, ...former.map((key) => createPublicKey(key.publicKey))];
  return new Map(keys.map((key) => [kept.keyIdOf(key), key]));
}

async function siteWithFingerprints(db: Tx): Promise<Rows.Site> {
  const site = await db.site.findFirstOrThrow();
  if (site.signingKeyId !== null) return site;
  const data = Object.fromEntries(kept.SECRET_KINDS.map((kind) => [kind.column, kind.idOf(kept.firstSecret(kind))]));
  await db.site.updateMany({ where: { signingKeyId: null }, data });
  return db.site.findFirstOrThrow();
}

function ownSecret(kind: kept.SecretKind, site: Rows.Site): string {
  const text = kept.findSecret(kind, site[kind.column] as string);
  if (text === null) throw kept.wrongSecret(kind);
  return text;
}

async function loadSecrets(): Promise<kept.Secrets> {
  const db = await database();
  const site = await siteWithFingerprints(db);
  const signingKey = kept.parseSigningKey(ownSecret(kept.SIGNING_KEY, site));
  const secret = ownSecret(kept.SECRET, site);
  const publicKey = createPublicKey(signingKey);
  const { signingKeyId } = site;
  if (site.publicKey === null)
    await db.site.updateMany({ where: { signingKeyId }, data: { publicKey: kept.pemOf(publicKey) } });
  return {
    secret,
    secretId: kept.SECRET.idOf(secret),
    threadSecret: threadSecretOf(site.threadSecret, secret),
    hasThreadAliases: (await db.threadAlias.findFirst()) !== null,
    signingKey,
    keyId: kept.keyIdOf(publicKey),
    publicKeys: await publicKeysUnder(db, publicKey),
  };
}

const held = asyncSingleton("secrets", async (): Promise<{ secrets: kept.Secrets | Error }> => {
  const secrets = await loadSecrets();
  repeat("Following the site's secrets", SECRETS_CHECK_MS, async () => void (await latestSecrets()));
  return { secrets };
});

/** The site's secrets, refused unless they are this database's own. Only the first call asks the database. */
export async function siteSecrets(): Promise<kept.Secrets> {
  const { secrets } = await held();
  if (secrets instanceof Error) throw secrets;
  return secrets;
}

/** The same, after a look at whether they have been rotated. Not for use inside a transaction. */
export async function latestSecrets(): Promise<kept.Secrets> {
  const state = await held();
  const { signingKeyId, secretId } = await (await database()).site.findFirstOrThrow();
  const { secrets } = state;
  if (secrets instanceof Error || secrets.keyId !== signingKeyId || secrets.secretId !== secretId) {
    // Without the new secrets this process must not go on with the old ones.
    state.secrets = await loadSecrets().catch((error: unknown) => (isRefusal(error) ? error : Promise.reject(error)));
  }
  return siteSecrets();
}

/** The key that checks a seal, if it is one of the site's. Another process may have sealed with a newer one. */
export async function publicKeyOf(keyId: string): Promise<KeyObject | undefined> {
  return (await siteSecrets()).publicKeys.get(keyId) ?? (await latestSecrets()).publicKeys.get(keyId);
}
