import protobuf from "protobufjs/minimal.js";

export type Encoding = "protobuf" | "json";

export const MEDIA_TYPES: Readonly<Record<Encoding, string>> = {
  protobuf: "application/x-protobuf",
  json: "application/json",
};

// The codes of google.rpc.Status, by HTTP status.
const RPC_CODES: Readonly<Record<number, number>> = { 401: 16, 403: 7, 413: 8, 500: 13, 503: 14 };
export const INVALID_ARGUMENT = 3;

/** Both `google.rpc.Status` and a partial success are a number in field 1 and a message in field 2. */
export function statusMessage(number: number, message: string): Uint8Array {
  return protobuf.Writer.create().uint32(0x08).int64(number).uint32(0x12).string(message).finish();
}

export function successBody(
  encoding: Encoding,
  items: "Spans" | "LogRecords",
  rejected: number,
  why: string,
): Uint8Array {
  if (encoding === "json") {
    const partialSuccess = { [`rejected${items}`]: String(rejected), errorMessage: why };
    return Buffer.from(JSON.stringify(rejected === 0 ? {} : { partialSuccess }));
  }
  if (rejected === 0) return new Uint8Array();
  return protobuf.Writer.create().uint32(0x0a).bytes(statusMessage(rejected, why)).finish();
}

export function failureBody(encoding: Encoding, status: number, message: string): Uint8Array {
  const code = RPC_CODES[status] ?? INVALID_ARGUMENT;
  return encoding === "json" ? Buffer.from(JSON.stringify({ code, message })) : statusMessage(code, message);
}
