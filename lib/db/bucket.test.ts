import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { putObject } from "./bucket";

// A real bucket cannot be told when to fail, so this one answers with the statuses that a test lines up.
let statuses: (number | "reset")[] = [];
let received: string[] = [];
const server = createServer(async (request, response) => {
  received.push(await text(request));
  const status = statuses.shift() ?? 200;
  if (status === "reset") request.socket.resetAndDestroy();
  else response.writeHead(status).end();
});

beforeAll(async () => {
  await once(server.listen(0, "127.0.0.1"), "listening");
  vi.stubEnv("RUNGLASS_S3_URL", `http://127.0.0.1:${(server.address() as AddressInfo).port}/bucket`);
  vi.stubEnv("RUNGLASS_S3_ACCESS_KEY_ID", "test");
  vi.stubEnv("RUNGLASS_S3_SECRET_ACCESS_KEY", "test");
  vi.stubEnv("RUNGLASS_LOG_LEVEL", "error");
});
afterAll(() => void server.close());

test.each([
  ["a passing fault is tried again", [500, 503], 3, "stored"],
  ["so are a request to slow down and a reset connection", [429, "reset"], 3, "stored"],
  ["a lasting one is given up on", [500, 500, 500, 500], 4, "bucket_unavailable"],
  ["a refusal is not repeated", [403], 1, "bucket_unavailable"],
])("%s", async (_, answers, requests, outcome) => {
  [statuses, received] = [[...answers], []];
  const result = await putObject("name", new TextEncoder().encode("whole")).then(
    () => "stored",
    ({ code }: { code: string }) => code,
  );
  expect([result, received]).toEqual([outcome, Array(requests).fill("whole")]);
});
