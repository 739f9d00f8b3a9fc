import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { CONTENT_TYPES, HEARTBEATS } from "../features/feed/encode";
import type { ByteStream, WriteBytes } from "../features/feed/stream";
import { logError } from "../site/log";
import { SMALL_BYTES, throughSpool } from "../site/spool";
import { nodeResponseOf } from "./node-response";

const HEARTBEAT_MS = 15_000;

// Some clients and proxies wait for the first bytes, so a stream with nothing to say yet sends a heartbeat early.
const FIRST_HEARTBEAT_MS = 100;

async function send({ format, pipe }: ByteStream, response: ServerResponse): Promise<void> {
  const readerLeft = new AbortController();
  response.once("close", () => readerLeft.abort());
  let hasSent = false;
  let isInsideItem = false;
  const beat = (): void => {
    if (!hasSent && !isInsideItem && !response.writableNeedDrain) response.write(HEARTBEATS[format]);
    hasSent = false;
    timer = setTimeout(beat, HEARTBEAT_MS / 2);
  };
  let timer = setTimeout(beat, FIRST_HEARTBEAT_MS);
  const writeNow = (bytes: Uint8Array): ReturnType<WriteBytes> =>
    response.write(bytes) ? undefined : once(response, "drain", { signal: readerLeft.signal });

  async function pour(slices: AsyncIterable<Uint8Array>, stop?: AbortSignal): Promise<void> {
    const cut = (): void => {
      readerLeft.abort();
      response.destroy();
    };
    stop?.addEventListener("abort", cut);
    isInsideItem = true;
    try {
      for await (const slice of slices) await writeNow(slice);
    } catch (error) {
      if (!readerLeft.signal.aborted) logError("A stream failed", error);
      cut();
    } finally {
      isInsideItem = false;
      stop?.removeEventListener("abort", cut);
    }
  }

  const write: WriteBytes = (bytes, stop) => {
    hasSent = true;
    return bytes.length <= SMALL_BYTES ? writeNow(bytes) : pour(throughSpool(bytes), stop);
  };
  try {
    await pipe(write, readerLeft.signal);
  } catch (error) {
    if (!readerLeft.signal.aborted) throw error;
  } finally {
    clearTimeout(timer);
  }
}

/** Sends a stream as fast as the client takes it, with heartbeats while it has nothing to send. */
export function streamResponse(stream: ByteStream, request: Request): Response {
  // The last two keep compression and nginx from holding items back.
  const headers = {
    "Content-Type": CONTENT_TYPES[stream.format],
    "Cache-Control": "no-store, no-cache, no-transform",
    "X-Accel-Buffering": "no",
  };
  if (request.method === "HEAD") return new Response(null, { headers });

  // The body only has Next send the headers, with its first chunk, and end the response, when it closes.
  const body = new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const response = nodeResponseOf(request);
        if (response?.headersSent === false) return controller.enqueue(new Uint8Array());
        if (response !== undefined) await send(stream, response);
        controller.close();
      },
    },
    { highWaterMark: 0 },
  );
  return new Response(body, { headers });
}
