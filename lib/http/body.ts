import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { MAX_REQUEST_BYTES, MIB } from "../errors/limits";
import { codeOf, messageOf, Refusal } from "../errors/refusal";
import { singleton } from "../site/singleton";

// Requests hold their bodies until they are committed. Past this, new ones are told to come back.
const HELD_BYTES_LIMIT = 96 * MIB;

const held = singleton("held-bodies", () => ({ bytes: 0, byRequest: new WeakMap<Request, number>() }));

function tooLarge(limit: number): Refusal {
  return new Refusal(
    413,
    "request_too_large",
    `A request here can have at most ${limit / MIB} MiB, after inflating. Send it in smaller parts.`,
  );
}

function hold(request: Request, bytes: number): void {
  const state = held();
  const own = state.byRequest.get(request) ?? 0;
  if (state.bytes + bytes > HELD_BYTES_LIMIT && state.bytes > own)
    throw new Refusal(503, "overloaded", "The server has more requests than it can hold. Send this one again shortly.");
  state.bytes += bytes;
  state.byRequest.set(request, own + bytes);
}

/** The route wrappers call this once a request is answered. */
export function releaseBody(request: Request): void {
  held().bytes -= held().byRequest.get(request) ?? 0;
  held().byRequest.delete(request);
}

async function inflate(request: Request, bytes: Buffer, limit: number): Promise<Buffer> {
  const inflated = await promisify(gunzip)(bytes, { maxOutputLength: limit }).catch((error: unknown) => {
    if (codeOf(error) === "ERR_BUFFER_TOO_LARGE") throw tooLarge(limit);
    throw new Refusal(400, "bad_gzip", `The body is marked as gzip, but does not inflate: ${messageOf(error)}.`);
  });
  hold(request, inflated.length);
  return inflated;
}

/** A request's body, inflated if it is gzip, and refused as soon as it is past the limit. */
export async function readBody(request: Request, limit: number = MAX_REQUEST_BYTES): Promise<Buffer> {
  const encoding = request.headers.get("content-encoding")?.trim().toLowerCase() || "identity";
  if (encoding !== "identity" && encoding !== "gzip") {
    throw new Refusal(
      415,
      "unsupported_encoding",
      `The content encoding ${encoding} is not supported. Send the body plain or as gzip.`,
    );
  }
  if (Number(request.headers.get("content-length")) > limit) throw tooLarge(limit);

  const chunks: Uint8Array[] = [];
  let size = 0;
  // Cancelling the body would close the connection before the refusal is sent.
  for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
    if ((size += chunk.length) > limit) throw tooLarge(limit);
    hold(request, chunk.length);
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  return encoding === "gzip" ? inflate(request, bytes, limit) : bytes;
}

export async function readText(request: Request, limit?: number): Promise<string> {
  return new TextDecoder().decode(await readBody(request, limit));
}
