// gRPC's wire format, as far as OTLP's unary calls use it.
import protobuf from "protobufjs/minimal.js";
import { Refusal, retrySecondsOf } from "../../errors/refusal";
import { INVALID_ARGUMENT, statusMessage } from "./reply";

const PREFIX_BYTES = 5;

const UNAVAILABLE = 14;
export const UNIMPLEMENTED = 12;

// A request that is too large is not RESOURCE_EXHAUSTED, which Python's exporter sends again.
const CODES: Readonly<Record<number, number>> = { 401: 16, 403: 7, 415: UNIMPLEMENTED, 500: 13, 503: UNAVAILABLE };

const RETRY_INFO = "type.googleapis.com/google.rpc.RetryInfo";

export interface GrpcMessage {
  isCompressed: boolean;
  size: number;
  bytes: AsyncIterable<Uint8Array>;
}

function badFrame(): Refusal {
  return new Refusal(400, "bad_frame", "A gRPC call must hold exactly one message, of the size that it states.");
}

async function* exactly(size: number, first: Uint8Array, rest: AsyncIterator<Uint8Array>): AsyncIterable<Uint8Array> {
  let seen = 0;
  for (let next: IteratorResult<Uint8Array> = { value: first }; !next.done; next = await rest.next()) {
    if ((seen += next.value.length) > size) throw badFrame();
    // A request's body stops being read at an empty chunk.
    if (next.value.length > 0) yield next.value;
  }
  if (seen < size) throw badFrame();
}

/** Reads only as far as the message's prefix, so that the caller's key can be checked before the rest is taken. */
export async function openMessage(chunks: AsyncIterator<Uint8Array>): Promise<GrpcMessage> {
  let head = Buffer.alloc(0);
  while (head.length < PREFIX_BYTES) {
    const next = await chunks.next();
    if (next.done) throw badFrame();
    head = Buffer.concat([head, next.value]);
  }
  const size = head.readUInt32BE(1);
  return { isCompressed: head[0] === 1, size, bytes: exactly(size, head.subarray(PREFIX_BYTES), chunks) };
}

export function framed(message: Uint8Array): Buffer {
  const prefix = Buffer.alloc(PREFIX_BYTES);
  prefix.writeUInt32BE(message.length, 1);
  return Buffer.concat([prefix, message]);
}

/** A `google.rpc.Status` whose one detail says when to try again. */
function withRetryInfo(refusal: Refusal): Buffer {
  const detail = protobuf.Writer.create().uint32(0x1a).fork().uint32(0x0a).string(RETRY_INFO);
  detail.uint32(0x12).fork().uint32(0x0a).fork().uint32(0x08).int64(retrySecondsOf(refusal)).ldelim().ldelim().ldelim();
  return Buffer.concat([statusMessage(UNAVAILABLE, refusal.message), detail.finish()]);
}

export function failureTrailers(
  refusal: Refusal,
  code = CODES[refusal.status] ?? INVALID_ARGUMENT,
): Record<string, string> {
  return {
    "grpc-status": String(code),
    "grpc-message": encodeURIComponent(refusal.message.toWellFormed()),
    ...(code === UNAVAILABLE && { "grpc-status-details-bin": withRetryInfo(refusal).toString("base64") }),
  };
}
