import { sign, verify, type KeyObject } from "node:crypto";
import { canonicalJson } from "../json/canonical";

/** What the server vouches for when it seals a part. The signature is Ed25519 over this object's canonical JSON. */
export interface SealStatement {
  project: string;
  run_id: string;
  manifest_sha256: string;
  sealed_at: string;
  key_id: string;
}

function bytesOf({ project, run_id, manifest_sha256, sealed_at, key_id }: SealStatement): Buffer {
  return Buffer.from(canonicalJson({ project, run_id, manifest_sha256, sealed_at, key_id }));
}

export function signSeal(statement: SealStatement, signingKey: KeyObject): Uint8Array<ArrayBuffer> {
  return new Uint8Array(sign(null, bytesOf(statement), signingKey));
}

export function isSealGenuine(statement: SealStatement, signature: Uint8Array, publicKey: KeyObject): boolean {
  return verify(null, bytesOf(statement), publicKey, signature);
}
