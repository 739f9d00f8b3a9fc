// The end of a stream waits in the log's head until the next piece shows whether to mask it. Any instance may get that
// piece, so it has to be stored, and so it is encrypted.
import { createCipheriv, createDecipheriv, createHmac, randomBytes } from "node:crypto";
import { tryParseJson } from "../../json/parse";
import type { StreamState } from "../../masking/pieces";
import type { Secrets } from "../../site/secrets";

const CIPHER = "aes-256-ctr";
const IV_BYTES = 16;

interface Held {
  text: string;
  /** It has the last few words, from before a project's masks. */
  state?: StreamState;
}

function keyOf({ threadSecret }: Secrets): Buffer {
  return createHmac("sha256", threadSecret).update("held text").digest();
}

export function encryptHeld(held: Held, secrets: Secrets): string {
  const iv = randomBytes(IV_BYTES);
  return Buffer.concat([iv, createCipheriv(CIPHER, keyOf(secrets), iv).update(JSON.stringify(held))]).toString(
    "base64",
  );
}

export function decryptHeld(held: string, secrets: Secrets): Held {
  const bytes = Buffer.from(held, "base64");
  const decipher = createDecipheriv(CIPHER, keyOf(secrets), bytes.subarray(0, IV_BYTES));
  // After a lost secret it is noise, and the step's answer brings what was held back.
  const plain = decipher.update(bytes.subarray(IV_BYTES)).toString();
  return (tryParseJson(plain) as Held | undefined) ?? { text: "" };
}
