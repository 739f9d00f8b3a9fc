import protobuf from "protobufjs";
import { expect, test } from "vitest";
import { overloaded, Refusal } from "../../errors/refusal";
import { failureTrailers, framed, openMessage } from "./grpc";

const { root } = protobuf.parse(`syntax = "proto3";
  message Duration { int32 seconds = 1; }
  message RetryInfo { Duration retry_delay = 1; }
  message Any { string type_url = 1; bytes value = 2; }
  message Status { int32 code = 1; string message = 2; repeated Any details = 3; }`);
const decode = (type, bytes) => root.lookupType(type).toObject(root.lookupType(type).decode(bytes));

async function read(...chunks) {
  const { bytes } = await openMessage(ReadableStream.from(chunks).values());
  const pieces = [];
  for await (const piece of bytes) pieces.push(piece);
  return Buffer.concat(pieces).toString();
}

test("a message is read wherever its bytes are split, and refused unless it has its stated size", async () => {
  const whole = framed(Buffer.from("spans"));
  for (let at = 0; at < whole.length; at++) {
    expect(await read(whole.subarray(0, at), whole.subarray(at))).toBe("spans");
    await expect(read(whole.subarray(0, at))).rejects.toThrow("exactly one message");
  }
  await expect(read(whole, whole)).rejects.toThrow("exactly one message");
});

test("a refusal that names its pause asks for that one", () => {
  const away = failureTrailers(new Refusal(503, "unavailable", "Away.", { retry_after: 3 }));
  const { details } = decode("Status", Buffer.from(away["grpc-status-details-bin"], "base64"));
  expect(decode("RetryInfo", details[0].value)).toEqual({ retryDelay: { seconds: 3 } });
});

test("a busy server says when to try again, and a request that is too large is not asked for again", () => {
  const busy = failureTrailers(overloaded());
  const { code, details } = decode("Status", Buffer.from(busy["grpc-status-details-bin"], "base64"));
  expect([busy["grpc-status"], code, details[0].typeUrl]).toEqual([
    "14",
    14,
    "type.googleapis.com/google.rpc.RetryInfo",
  ]);
  expect(decode("RetryInfo", details[0].value)).toEqual({ retryDelay: { seconds: 1 } });

  expect(failureTrailers(new Refusal(413, "large", "100% é"))).toEqual({
    "grpc-status": "3",
    "grpc-message": "100%25%20%C3%A9",
  });
});
