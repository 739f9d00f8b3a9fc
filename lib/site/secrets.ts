import {
  createHash,
  createPrivateKey,
  createPublicKey,
  generateKeyPairSync,
  randomBytes,
  type KeyObject,
} from "node:crypto";
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import * as z from "zod";
import { codeOf, Refusal } from "../errors/refusal";
import { dataFile } from "./data-dir";
import { readEnvironment } from "./settings";

export interface Secrets {
  /** Encrypts sign-in cookies and keys the hashes of thread ids. */
  secret: string;
  secretId: string;
  signingKey: KeyObject;
  publicKey: KeyObject;
  keyId: string;
}

export const SECRET_FILE = "secret";
export const SIGNING_KEY_FILE = "signing-key.pem";

const environment = z.object({
  RUNGLASS_SECRET: z.string().min(32, "must have at least 32 characters").optional(),
  RUNGLASS_SIGNING_KEY: z.string().optional(),
});

function fingerprint(bytes: Uint8Array | string): string {
  return createHash("sha256").update(bytes).digest("hex").slice(0, 16);
}

export function keyIdOf(publicKey: KeyObject): string {
  return fingerprint(publicKey.export({ type: "spki", format: "der" }));
}

function keptFile(name: string, create: () => string): string {
  const file = dataFile(name);
  if (!existsSync(file)) {
    // Linked into place, so that of two processes that start together both read the same whole file.
    const draft = `${file}.${process.pid}`;
    writeFileSync(draft, create(), { mode: 0o600, flush: true });
    try {
      linkSync(draft, file);
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
    } finally {
      rmSync(draft);
    }
  }
  return readFileSync(file, "utf8").trim();
}

function newSigningKey(): string {
  return generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }).toString();
}

function parseSigningKey(pem: string): KeyObject {
  try {
    const key = createPrivateKey(pem.replaceAll("\\n", "\n"));
    if (key.asymmetricKeyType === "ed25519") return key;
  } catch {
    // OpenSSL's message would not say which setting is at fault.
  }
  throw new Refusal(
    500,
    "bad_setting",
    `RUNGLASS_SIGNING_KEY, or else ${SIGNING_KEY_FILE} in the data folder, must be an Ed25519 private key in PEM form.`,
  );
}

/** From the environment, or else from the data folder, where they are generated on first use. */
export function loadSecrets(): Secrets {
  const given = readEnvironment(environment);
  const secret = given.RUNGLASS_SECRET ?? keptFile(SECRET_FILE, () => randomBytes(32).toString("base64url"));
  const signingKey = parseSigningKey(given.RUNGLASS_SIGNING_KEY ?? keptFile(SIGNING_KEY_FILE, newSigningKey));
  const publicKey = createPublicKey(signingKey);
  return { secret, secretId: fingerprint(secret), signingKey, publicKey, keyId: keyIdOf(publicKey) };
}
