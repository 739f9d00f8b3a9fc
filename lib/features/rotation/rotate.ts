// Replaces a site's two secrets. One commit makes the change, and what comes before it can be done again.
import { createPublicKey, type KeyObject } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { changeAccess } from "../../access/change";
import { OPERATOR } from "../../access/viewer";
import { database, type Rows } from "../../db/client";
import { publicKeysUnder, SECRETS_CHECK_MS, siteSecrets } from "../../db/site-secrets";
import { Refusal } from "../../errors/refusal";
import { encryptThreadSecret, endorse, threadSecretOf } from "../../site/kept-secrets";
import * as kept from "../../site/secrets";
import { rejoinThreads, type Rejoined } from "./rejoin-threads";
import { sealAgain } from "./seal-again";

interface Change {
  kind: kept.SecretKind;
  /** Null if it is lost. */
  old: string | null;
  next: string;
  /** The environment holds the old one, and only the operator can change that. */
  isHandedOver: boolean;
}

export interface Rotation {
  keyId: string;
  lost: kept.SecretKind[];
  /** Only if the sign-in secret was lost. */
  threads: Rejoined | null;
  sealedAgain: number;
}

function changeOf(kind: kept.SecretKind, site: Rows.Site): Change {
  const id = site[kind.column] as string;
  kept.settleSecret(kind, id);
  const [given, old] = [kept.secretInEnvironment(kind), kept.secretInFolder(kind, id)];
  if (given === undefined) return { kind, old, next: kept.nextSecret(kind), isHandedOver: false };
  // Another value in the environment is the operator's choice of a new one.
  if (kind.idOf(given) !== id) return { kind, old, next: given, isHandedOver: false };
  return { kind, old: given, next: kind.generate(), isHandedOver: true };
}

function oldPublicKey({ old }: Change, site: Rows.Site): KeyObject | null {
  if (old !== null) return createPublicKey(kept.parseSigningKey(old));
  const key = site.publicKey === null ? null : createPublicKey(site.publicKey);
  return key !== null && kept.keyIdOf(key) === site.signingKeyId ? key : null;
}

/** `handOver` gets each new secret that belongs in the environment, before the site depends on it. */
export async function rotateSecrets(
  handOver: (kind: kept.SecretKind, text: string) => Promise<void>,
): Promise<Rotation> {
  const db = await database();
  if ((await db.site.findFirstOrThrow()).signingKeyId === null) await siteSecrets();
  const site = await db.site.findFirstOrThrow();
  const [key, secret] = [changeOf(kept.SIGNING_KEY, site), changeOf(kept.SECRET, site)];
  const signingKey = kept.parseSigningKey(key.next);
  const [keyId, secretId] = [key.kind.idOf(key.next), secret.kind.idOf(secret.next)];

  const oldKey = oldPublicKey(key, site);
  const former = oldKey === null ? [] : [...(await publicKeysUnder(db, oldKey))].filter(([id]) => id !== keyId);
  const sealedAgain = oldKey === null ? await sealAgain(site.signingKeyId as string, signingKey, keyId) : 0;
  const threadSecret = secret.old === null ? kept.SECRET.generate() : threadSecretOf(site.threadSecret, secret.old);
  const threads = secret.old === null ? await rejoinThreads(threadSecret) : null;
  for (const { kind, next, isHandedOver } of [key, secret]) if (isHandedOver) await handOver(kind, next);

  await changeAccess(OPERATOR, { action: "secrets.rotate", detail: `signing key ${keyId}` }, async (tx) => {
    const { count } = await tx.site.updateMany({
      where: { signingKeyId: site.signingKeyId, secretId: site.secretId },
      data: {
        signingKeyId: keyId,
        secretId,
        publicKey: kept.pemOf(createPublicKey(signingKey)),
        threadSecret: encryptThreadSecret(threadSecret, secret.next),
      },
    });
    if (count === 0)
      throw new Refusal(409, "rotated_meanwhile", "Another rotation came first. This one changed nothing.");
    await tx.formerKey.deleteMany();
    await tx.formerKey.createMany({
      data: former.map(([id, each]) => ({
        id,
        publicKey: kept.pemOf(each),
        endorsement: endorse(kept.pemOf(each), signingKey),
      })),
    });
    await tx.session.deleteMany();
  });
  kept.settleSecret(key.kind, keyId);
  kept.settleSecret(secret.kind, secretId);
  // So that running servers have let go of the old secrets when this returns.
  await sleep(2 * SECRETS_CHECK_MS);
  return { keyId, lost: [key, secret].flatMap(({ kind, old }) => (old === null ? kind : [])), threads, sealedAgain };
}
