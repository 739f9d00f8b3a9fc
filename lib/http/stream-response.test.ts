import { once } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { streamResponse } from "./stream-response";

function respond(init: RequestInit) {
  const streams = { open: 0 };
  async function* read(stop: AbortSignal) {
    streams.open++;
    try {
      yield Buffer.from("{}\n");
      await once(stop, "abort");
    } finally {
      streams.open--;
    }
  }
  return { streams, response: streamResponse({ format: "ndjson", read }, new Request("http://site/feed", init)) };
}

test("a stream ends when its reader leaves", async () => {
  const reader = new AbortController();
  const { streams } = respond({ signal: reader.signal });
  await nextTurn();
  expect(streams.open).toBe(1);
  reader.abort();
  await nextTurn();
  expect(streams.open).toBe(0);
});

test.each([
  ["a reader who left before the reply", { signal: AbortSignal.abort() }],
  ["a HEAD request", { method: "HEAD" }],
])("%s leaves no stream open", async (_what, init) => {
  const { streams, response } = respond(init);
  await nextTurn();
  expect([streams.open, response.headers.get("content-type")]).toEqual([0, "application/x-ndjson"]);
});
