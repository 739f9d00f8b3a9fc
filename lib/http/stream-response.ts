import { CONTENT_TYPES, HEARTBEATS } from "../runs/feed/encode";
import type { ByteStream } from "../runs/feed/stream";

const HEARTBEAT_MS = 15_000;

// Headers leave only with the first bytes, so a stream with nothing to say yet sends a heartbeat almost at once.
const FIRST_HEARTBEAT_MS = 100;

/** Sends a stream as fast as the client takes it, with heartbeats while it has nothing to send. */
export function streamResponse({ format, read }: ByteStream, request: Request): Response {
  // The last two keep compression and nginx from holding items back.
  const headers = {
    "Content-Type": CONTENT_TYPES[format],
    "Cache-Control": "no-store, no-cache, no-transform",
    "X-Accel-Buffering": "no",
  };
  // Next neither reads nor cancels the body of these, so a stream that was begun would never end.
  if (request.signal.aborted || request.method === "HEAD") return new Response(null, { headers });

  const readerLeft = new AbortController();
  const source = read(readerLeft.signal);
  const heartbeat = Buffer.from(HEARTBEATS[format]);
  let timer: NodeJS.Timeout | undefined;
  let lastSentAt = 0;

  const close = (): void => {
    clearTimeout(timer);
    readerLeft.abort();
    void source.return(undefined);
  };
  request.signal.addEventListener("abort", close);

  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      const beat = (): void => {
        const isIdle = Date.now() - lastSentAt >= HEARTBEAT_MS / 2;
        if (isIdle && (controller.desiredSize ?? 0) > 0) controller.enqueue(heartbeat);
        timer = setTimeout(beat, HEARTBEAT_MS);
      };
      timer = setTimeout(beat, FIRST_HEARTBEAT_MS);
    },
    async pull(controller) {
      const { done, value } = await source.next();
      if (readerLeft.signal.aborted) return controller.error();
      lastSentAt = Date.now();
      if (!done) return controller.enqueue(value);
      clearTimeout(timer);
      controller.close();
    },
    cancel: close,
  });
  return new Response(body, { headers });
}
