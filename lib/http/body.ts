import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { MAX_PAYLOAD_BYTES, MAX_REQUEST_BYTES, MIB } from "../errors/limits";
import { codeOf, messageOf, overloaded, Refusal } from "../errors/refusal";
import { Allowance, type Release } from "../site/allowance";
import { noteDroppedChunks } from "../site/garbage";
import { singleton } from "../site/singleton";
import { SMALL_BYTES, Spool } from "../site/spool";
import { inflateZstd } from "./zstd";

const PATIENCE_MS = 20_000;
const MIN_GZIP_CHUNK = 64;

// A body takes several times its size until it is committed. Small ones have room of their own, and so never wait for
// large ones. A body that is still arriving takes none.
const held = singleton("held-bodies", () => ({
  small: new Allowance(16 * MIB),
  large: new Allowance(MAX_PAYLOAD_BYTES),
  releases: new WeakMap<Request, Release>(),
}));

function tooLarge(limit: number): Refusal {
  return new Refusal(
    413,
    "request_too_large",
    `A request here can have at most ${limit / MIB} MiB, after inflating. Send it in smaller parts.`,
  );
}

/** The route wrappers call this once a request is answered. */
export function releaseBody(request: Request): void {
  held().releases.get(request)?.();
  held().releases.delete(request);
}

async function waitForRoom(request: Request, bytes: number): Promise<void> {
  releaseBody(request);
  const release = await held()[bytes <= SMALL_BYTES ? "small" : "large"].take(bytes, PATIENCE_MS);
  if (release === null) throw overloaded();
  held().releases.set(request, release);
}

/** Null if it inflates to more than `size`. */
async function inflateWithin(request: Request, spool: Spool, size: number): Promise<Buffer | null> {
  await waitForRoom(request, spool.size + size);
  // One chunk of exactly its size, so that the result is not copied again, here or on its way to a writer.
  const options = { maxOutputLength: Math.max(1, size), chunkSize: Math.max(MIN_GZIP_CHUNK, size) };
  return promisify(gunzip)(await spool.whole(), options).catch((error: unknown) => {
    if (codeOf(error) === "ERR_BUFFER_TOO_LARGE") return null;
    throw new Refusal(400, "bad_gzip", `The body is marked as gzip, but does not inflate: ${messageOf(error)}.`);
  });
}

/** Room is taken before inflating, by the size that gzip's trailer states. Where that is too low, by the limit. */
async function inflate(request: Request, spool: Spool, trailer: Buffer, limit: number): Promise<Buffer> {
  const stated = Math.min(limit, trailer.readUInt32LE());
  const inflated =
    (await inflateWithin(request, spool, stated)) ??
    (stated < limit ? await inflateWithin(request, spool, limit) : null);
  if (inflated === null) throw tooLarge(limit);
  return inflated;
}

/** A streamed frame does not state its size, so room is taken for a small body first, and for the limit only if need be. */
async function inflateZstdWithin(request: Request, spool: Spool, limit: number): Promise<Buffer> {
  for (const size of new Set([SMALL_BYTES - spool.size, 8 * MIB, limit].map((each) => Math.min(each, limit)))) {
    if (size <= 0) continue;
    await waitForRoom(request, spool.size + size);
    const inflated = await inflateZstd(await spool.whole(), size);
    if (inflated !== null) return inflated;
  }
  const message = `The body is marked as zstd, but does not inflate to at most ${limit / MIB} MiB. If it is larger, send it in smaller parts.`;
  throw new Refusal(400, "bad_zstd", message);
}

/** A request's body, inflated if it is gzip or zstd, and refused as soon as it is past the limit. */
export async function readBody(request: Request, limit: number = MAX_REQUEST_BYTES): Promise<Buffer> {
  const encoding = request.headers.get("content-encoding")?.trim().toLowerCase() || "identity";
  if (!["identity", "gzip", "zstd"].includes(encoding)) {
    throw new Refusal(
      415,
      "unsupported_encoding",
      `The content encoding ${encoding} is not supported. Send the body plain, or as gzip or zstd.`,
    );
  }
  if (Number(request.headers.get("content-length")) > limit) throw tooLarge(limit);

  const spool = new Spool();
  let trailer = Buffer.alloc(4);
  try {
    // Cancelling the body would close the connection before the refusal is sent.
    for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
      if (spool.size + chunk.length > limit) throw tooLarge(limit);
      if (encoding === "gzip") trailer = Buffer.concat([trailer, chunk.subarray(-4)]).subarray(-4);
      await spool.add(chunk);
    }
    if (encoding === "gzip") return await inflate(request, spool, trailer, limit);
    if (encoding === "zstd") return await inflateZstdWithin(request, spool, limit);
    await waitForRoom(request, spool.size);
    return await spool.whole();
  } finally {
    spool.close();
    noteDroppedChunks(spool.size);
  }
}

export async function readText(request: Request, limit?: number): Promise<string> {
  return new TextDecoder().decode(await readBody(request, limit));
}
