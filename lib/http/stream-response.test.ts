import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Writable } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import type { WriteBytes } from "../features/feed/stream";
import { trackNodeResponses } from "./node-response";
import { streamResponse } from "./stream-response";

trackNodeResponses();

/** Each stream says its path once and then waits. The path /late is answered only after its reader has left. */
async function startServer() {
  const streams = { begun: 0, open: 0, asked: 0, answered: 0, tickets: [] as string[] };
  const server = createServer(async (request, response) => {
    async function pipe(write: WriteBytes, stop: AbortSignal) {
      streams.begun++;
      streams.open++;
      try {
        await write(Buffer.from(`${request.url}\n`));
        await once(stop, "abort");
      } finally {
        streams.open--;
      }
    }
    streams.asked++;
    streams.tickets.push(String(request.headers["x-runglass-response"]));
    if (request.url === "/late") await once(response, "close");
    const init = { method: request.method, headers: request.headers as Record<string, string> };
    const { body, headers } = streamResponse({ format: "ndjson", pipe }, new Request("http://site/", init));
    response.setHeaders(headers);
    await body?.pipeTo(Writable.toWeb(response)).catch(() => {});
    response.end();
    streams.answered++;
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { streams, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

async function firstChunk(response: Response) {
  return Buffer.from((await response.body?.getReader().read())?.value ?? []).toString();
}

test("a stream ends when its reader leaves", async () => {
  const { streams, url } = await startServer();
  const reader = new AbortController();
  expect(await firstChunk(await fetch(`${url}/a`, reader))).toBe("/a\n");
  expect(streams.open).toBe(1);
  reader.abort();
  await expect.poll(() => streams.open, { timeout: 20_000 }).toBe(0);
});

test("a reader who left before the reply leaves no stream open", async () => {
  const { streams, url } = await startServer();
  const reader = new AbortController();
  const reply = fetch(`${url}/late`, reader).catch(() => null);
  await expect.poll(() => streams.asked, { timeout: 20_000 }).toBe(1);
  reader.abort();
  await reply;
  await expect.poll(() => streams.answered, { timeout: 20_000 }).toBe(1);
  expect(streams.begun).toBe(0);
});

test("a HEAD request leaves no stream open", async () => {
  const { streams, url } = await startServer();
  const response = await fetch(url, { method: "HEAD" });
  expect([streams.begun, response.headers.get("content-type")]).toEqual([0, "application/x-ndjson"]);
});

test("a caller who names another's response gets the stream on their own", async () => {
  const { streams, url } = await startServer();
  await fetch(`${url}/first`);
  const second = await fetch(`${url}/second`, { headers: { "x-runglass-response": streams.tickets[0] } });
  expect(await firstChunk(second)).toBe("/second\n");
});
