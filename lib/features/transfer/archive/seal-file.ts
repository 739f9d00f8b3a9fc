// `seal.json`, which an export puts beside a part's `evidence/`, and its check with nothing but the public key.
import { createPublicKey, type KeyObject } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { messageOf, Refusal } from "../../../errors/refusal";
import { fileBytes } from "../../../evidence/files";
import { sha256 } from "../../../evidence/hash";
import { jsonOfBytes } from "../../../evidence/payload";
import type { Problem } from "../../../evidence/problem";
import { runIdOf } from "../../../evidence/verify";
import { isSealGenuine, type SealStatement } from "../../../site/seal";
import { keyIdOf } from "../../../site/secrets";

export const SEAL_FILE = "seal.json";

const sealFile = z.object({
  project: z.string(),
  run_id: z.string(),
  manifest_sha256: z.string(),
  sealed_at: z.string(),
  key_id: z.string(),
  signature: z.base64(),
});

export function sealFileOf(statement: SealStatement, signature: Uint8Array): Buffer {
  return Buffer.from(
    `${JSON.stringify({ ...statement, signature: Buffer.from(signature).toString("base64") }, null, 2)}\n`,
  );
}

function keyIn(block: string): KeyObject[] {
  try {
    const key = createPublicKey({ key: Buffer.from(block, "base64"), format: "der", type: "spki" });
    return key.asymmetricKeyType === "ed25519" ? [key] : [];
  } catch {
    // OpenSSL's message names neither the file nor the fault.
    return [];
  }
}

/** A site that has rotated its key has several. */
export function readPublicKeys(path: string): KeyObject[] {
  const refuse = (cause: string): Refusal =>
    new Refusal(
      400,
      "bad_public_key",
      `${cause}. Save the site's key as UTF-8 text with: runglass public-key > site.pem`,
    );
  let text: string;
  try {
    text = readFileSync(path, "utf8");
  } catch (error) {
    throw refuse(`Cannot read the public key: ${messageOf(error)}`);
  }
  // Taken from between its marks, since a key that was mailed or pasted is often indented or folded.
  const blocks = text.split("-----BEGIN PUBLIC KEY-----").slice(1);
  const keys = blocks.flatMap((block) => keyIn(block.split("-----END PUBLIC KEY-----")[0] as string));
  if (keys.length > 0) return keys;
  throw refuse(`${path} does not hold an Ed25519 public key in PEM form`);
}

export function sealProblems(runDir: string, publicKeys: readonly KeyObject[]): Problem[] {
  const problem = (code: string, message: string): Problem[] => [{ code, message }];
  const bytes = fileBytes(join(runDir, SEAL_FILE));
  if (bytes === "missing")
    return problem("seal-missing", `${SEAL_FILE} is missing; only an export of a sealed run has one`);
  const seal = bytes instanceof Error ? undefined : sealFile.safeParse(jsonOfBytes(bytes)).data;
  if (seal === undefined) return problem("seal-unreadable", `${SEAL_FILE} cannot be read as a seal`);

  const publicKey = publicKeys.find((key) => keyIdOf(key) === seal.key_id);
  if (publicKey === undefined)
    return problem(
      "seal-key",
      `the seal was made with the key ${seal.key_id}, not with ${publicKeys.map(keyIdOf).join(" or ")}`,
    );
  if (!isSealGenuine(seal, Buffer.from(seal.signature, "base64"), publicKey)) {
    return problem("seal-signature", "the seal's signature does not match");
  }
  if (seal.run_id !== runIdOf(runDir))
    return problem("seal-run", `the seal is of run ${seal.run_id}, not ${runIdOf(runDir)}`);

  const manifest = fileBytes(join(runDir, "evidence", "manifest.json"));
  if (Buffer.isBuffer(manifest) && sha256(manifest) === seal.manifest_sha256) return [];
  return problem("seal-manifest", "the manifest is not the one that was sealed");
}
