import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { openPostgresql } from "../db/postgresql";
import { problemResponse } from "../http/problem";
import { describeFailure } from "./failure";
import { errorOf, portableError } from "./threads/messages";

/** What a query, a raw query and a transaction throw when a PostgreSQL that speaks German refuses with this code. */
async function faultsWith(sqlstate: string): Promise<unknown[]> {
  const body = Buffer.from(`SFATAL\0C${sqlstate}\0Mdas geht jetzt nicht\0\0`);
  const head = Buffer.from("E....");
  head.writeInt32BE(4 + body.length, 1);
  const server = createServer((socket) =>
    socket.on("error", () => {}).once("data", () => socket.end(Buffer.concat([head, body]))),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());

  const db = openPostgresql(`postgresql://runglass@127.0.0.1:${(server.address() as AddressInfo).port}/runglass`);
  const calls = [db.job.findFirst(), db.$queryRaw`SELECT 1`, db.$transaction(async () => {})];
  return Promise.all(calls.map((call) => call.catch((error: unknown) => error)));
}

test.each([
  ["is restarting", "57P03", 503, "3"],
  ["has become a standby", "25006", 503, "3"],
  ["cancels a statement", "57014", 503, "1"],
  ["is out of memory", "53200", 503, "1"],
  ["has a full disk", "53100", 503, "1"],
  ["finds a fault of ours", "42601", 500, null],
])("a sender is told the same by either thread when PostgreSQL %s", async (_, sqlstate, status, pause) => {
  const logged = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => logged.mockRestore());
  for (const fault of await faultsWith(sqlstate)) {
    for (const error of [fault, errorOf(structuredClone(portableError(fault)))]) {
      const reply = problemResponse(error);
      expect([reply.status, reply.headers.get("retry-after")]).toEqual([status, pause]);
    }
  }
});

test("a command that loses its database says so, in PostgreSQL's words and not Prisma's", async () => {
  const [query, raw] = await faultsWith("57P03");
  for (const told of [query, raw].map(describeFailure)) {
    expect(told).toMatch(/^The database is busy or out of reach\..*das geht jetzt nicht/);
    expect(told).not.toContain("prisma");
  }
});
