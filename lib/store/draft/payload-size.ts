import { MAX_PAYLOAD_BYTES } from "../../errors/limits";
import { Refusal } from "../../errors/refusal";

export function checkPayloadSize(what: string, length: number): void {
  if (length <= MAX_PAYLOAD_BYTES) return;
  throw new Refusal(
    413,
    "payload_too_large",
    `${what} has more than 32 MiB, which is the limit, so the run cannot be stored.`,
  );
}
