import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { openPostgresql } from "./postgresql";

function message(type: string, body: string) {
  const head = Buffer.from(`${type}....`);
  head.writeInt32BE(4 + body.length, 1);
  return Buffer.concat([head, Buffer.from(body)]);
}

// A real server does this only if it is stopped at the very moment that it accepts a connection.
const WELCOME_AND_CUT = Buffer.concat([
  message("R", "\0\0\0\0"),
  message("Z", "I"),
  message("E", "SFATAL\0C57P01\0Mterminating connection due to administrator command\0\0"),
]);

test("a connection that is cut as it opens fails its transaction, and not the process", async () => {
  const server = createServer((socket) => socket.on("error", () => {}).once("data", () => socket.end(WELCOME_AND_CUT)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const uncaught: unknown[] = [];
  const note = (error: unknown) => void uncaught.push(error);
  process.on("uncaughtExceptionMonitor", note);
  onTestFinished(() => {
    process.off("uncaughtExceptionMonitor", note);
    server.close();
  });

  const db = openPostgresql(`postgresql://runglass@127.0.0.1:${(server.address() as AddressInfo).port}/runglass`);
  await expect(db.$transaction(async () => {})).rejects.toThrow();
  expect(uncaught).toEqual([]);
});
