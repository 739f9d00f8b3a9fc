import { maskText } from "../masking/text";

// A shorter secret is no secret, and blanking it would damage innocent text.
const MIN_SECRET_LENGTH = 24;

/**
 * Overwrites a request's own secret wherever its body repeats it, if masking would not know it by its shape, as with
 * an agent id from another server. The length stays, so protobuf and multipart still frame.
 */
export function blankOut(body: Buffer, secret: string): void {
  if (secret.length < MIN_SECRET_LENGTH || maskText(secret) !== secret) return;
  const length = Buffer.byteLength(secret);
  for (let at = body.indexOf(secret); at !== -1; at = body.indexOf(secret, at + length))
    body.fill("*", at, at + length);
}
