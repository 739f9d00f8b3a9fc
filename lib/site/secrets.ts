// A site's two secrets: where each is kept, and how it is made and recognised.
import {
  createHash,
  createPrivateKey,
  createPublicKey,
  generateKeyPairSync,
  randomBytes,
  type KeyObject,
} from "node:crypto";
import { existsSync, linkSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import * as z from "zod";
import { codeOf, Refusal } from "../errors/refusal";
import { cannotWrite } from "./cannot-write";
import { dataFile, keepPrivate, makeDataDir } from "./data-dir";
import { readEnvironment, settings } from "./settings";

export interface Secrets {
  /** Encrypts sign-in cookies. A rotation replaces it, so it must key nothing that has to last. */
  secret: string;
  secretId: string;
  /** Keys every hash that is stored, such as those of threads and steps, and outlives a rotation. */
  threadSecret: string;
  /** The thread secret was once lost, so a thread may go by an earlier hash. */
  hasThreadAliases: boolean;
  signingKey: KeyObject;
  keyId: string;
  /** By id: the signing key's own, and then those of the keys that it replaced. */
  publicKeys: ReadonlyMap<string, KeyObject>;
}

/** What a database remembers of its secrets. Both are null until it is first used with any. */
export type Fingerprints = Record<"secretId" | "signingKeyId", string | null>;

export interface SecretKind {
  name: string;
  variable: keyof z.infer<typeof environment>;
  file: string;
  column: keyof Fingerprints;
  generate(): string;
  idOf(text: string): string;
}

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

export function pemOf(publicKey: KeyObject): string {
  return publicKey.export({ type: "spki", format: "pem" }).toString();
}

/** A PEM's base64 alone. With no space or backslash, it needs no quotes in a shell or in any file of variables. */
export function asOneWord(secret: string): string {
  return secret.replace(/-----[A-Z ]+-----|\s/g, "");
}

export function parseSigningKey(text: string): KeyObject {
  try {
    const key = text.includes("-----")
      ? createPrivateKey(text.replaceAll("\\n", "\n"))
      : createPrivateKey({ key: Buffer.from(text, "base64"), format: "der", type: "pkcs8" });
    if (key.asymmetricKeyType === "ed25519") return key;
  } catch {
    // OpenSSL's message would not say which setting is at fault.
  }
  throw new Refusal(
    500,
    "bad_setting",
    `RUNGLASS_SIGNING_KEY, or else ${SIGNING_KEY.file} in the data folder, must be an Ed25519 private key in PEM form.`,
  );
}

export const SECRET: SecretKind = {
  name: "sign-in secret",
  variable: "RUNGLASS_SECRET",
  file: "secret",
  column: "secretId",
  generate: () => randomBytes(32).toString("base64url"),
  idOf: fingerprint,
};

export const SIGNING_KEY: SecretKind = {
  name: "signing key",
  variable: "RUNGLASS_SIGNING_KEY",
  file: "signing-key.pem",
  column: "signingKeyId",
  generate: () => generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
  idOf: (pem) => keyIdOf(createPublicKey(parseSigningKey(pem))),
};

export const SECRET_KINDS = [SIGNING_KEY, SECRET];

/** A rotation writes its new secret here, and gives it the usual name once the database has taken it. */
const nextFileOf = (kind: SecretKind): string => `${kind.file}.next`;

export function secretInEnvironment(kind: SecretKind): string | undefined {
  return readEnvironment(environment)[kind.variable];
}

function readSecret(file: string): string {
  keepPrivate(file);
  return readFileSync(file, "utf8").trim();
}

function holds(file: string, kind: SecretKind, id: string): boolean {
  try {
    return kind.idOf(readSecret(file)) === id;
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "bad_setting") return false;
    throw error;
  }
}

function keptFile(name: string, kind: SecretKind): string {
  const file = dataFile(name);
  if (!existsSync(file)) {
    makeDataDir();
    // Linked into place, so that of two processes that start together both read the same whole file.
    const draft = `${file}.${randomBytes(6).toString("hex")}`;
    try {
      writeFileSync(draft, kind.generate(), { mode: 0o600, flush: true });
      linkSync(draft, file);
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw cannotWrite(settings().dataDir, error);
    } finally {
      rmSync(draft, { force: true });
    }
  }
  return readSecret(file);
}

/** For a database that has had none: from the environment, or else from the data folder, where it is generated. */
export function firstSecret(kind: SecretKind): string {
  return secretInEnvironment(kind) ?? keptFile(kind.file, kind);
}

export function wrongSecret(kind: SecretKind): Refusal {
  return new Refusal(
    503,
    "wrong_secrets",
    `This database belongs to a site with another ${kind.name}. Copy the file ${kind.file} from that site's data folder, ` +
      `or set ${kind.variable} to its contents. If it is lost, "runglass rotate" gives the site new secrets.`,
  );
}

/** The secret with this fingerprint in a data folder, if it is there. */
export function secretInFolder(kind: SecretKind, id: string, folder = settings().dataDir): string | null {
  const files = [nextFileOf(kind), kind.file].map((name) => path.join(/* turbopackIgnore: true */ folder, name));
  const file = files.find((file) => holds(file, kind, id));
  return file === undefined ? null : readSecret(file);
}

/** Null if it is lost. Another one in the environment is refused. */
export function findSecret(kind: SecretKind, id: string): string | null {
  const given = secretInEnvironment(kind);
  if (given !== undefined && kind.idOf(given) !== id) throw wrongSecret(kind);
  return given ?? secretInFolder(kind, id);
}

/** A new secret, kept on disk before anything depends on it. A rotation that was cut short gets the same one again. */
export function nextSecret(kind: SecretKind): string {
  return keptFile(nextFileOf(kind), kind);
}

/** Puts the next secret in the old one's place, if the database has taken it. */
export function settleSecret(kind: SecretKind, id: string): void {
  const next = dataFile(nextFileOf(kind));
  if (holds(next, kind, id)) renameSync(next, dataFile(kind.file));
}
