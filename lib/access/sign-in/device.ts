// A browser that has signed in keeps a pass, which tells it from a guesser at the same network address. The pass opens
// nothing. It is signed with the password's salted hash, so it holds for one person and dies with their password.
import { createHmac, randomUUID } from "node:crypto";
import { sha256 } from "../../evidence/hash";

function passOf(id: string, passwordHash: string): string {
  return `${id}.${createHmac("sha256", passwordHash).update(id).digest("hex")}`;
}

export function newDevicePass(passwordHash: string): string {
  return passOf(randomUUID(), passwordHash);
}

export function isDevicePass(pass: string, passwordHash: string | null): boolean {
  // Hashes are compared, so that the time taken says nothing of the signature.
  return passwordHash !== null && sha256(pass) === sha256(passOf(pass.split(".")[0] ?? "", passwordHash));
}
