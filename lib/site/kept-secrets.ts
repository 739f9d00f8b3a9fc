// What a rotation leaves in the database, in forms that are of no use to someone who has only the database.
import { createCipheriv, createDecipheriv, hkdfSync, randomBytes, sign, verify, type KeyObject } from "node:crypto";

const CIPHER = "aes-256-gcm";

function keyFrom(secret: string): Buffer {
  return Buffer.from(hkdfSync("sha256", secret, "", "runglass thread secret", 32));
}

export function encryptThreadSecret(threadSecret: string, secret: string): string {
  const nonce = randomBytes(12);
  const cipher = createCipheriv(CIPHER, keyFrom(secret), nonce);
  const text = Buffer.concat([cipher.update(threadSecret), cipher.final()]);
  return [nonce, cipher.getAuthTag(), text].map((bytes) => bytes.toString("base64url")).join(".");
}

/** Until its first rotation, a site hashes threads with its sign-in secret. */
export function threadSecretOf(encrypted: string | null, secret: string): string {
  if (encrypted === null) return secret;
  const [nonce, tag, text] = encrypted.split(".").map((part) => Buffer.from(part, "base64url")) as [
    Buffer,
    Buffer,
    Buffer,
  ];
  const cipher = createDecipheriv(CIPHER, keyFrom(secret), nonce).setAuthTag(tag);
  return Buffer.concat([cipher.update(text), cipher.final()]).toString();
}

// No seal begins so, and one can therefore never pass for the other.
const endorsed = (pem: string): Buffer => Buffer.from(`former key ${pem}`);

export function endorse(formerPem: string, signingKey: KeyObject): Uint8Array<ArrayBuffer> {
  return new Uint8Array(sign(null, endorsed(formerPem), signingKey));
}

export function isEndorsed(former: { publicKey: string; endorsement: Uint8Array }, publicKey: KeyObject): boolean {
  return verify(null, endorsed(former.publicKey), publicKey, former.endorsement);
}
