import { writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import Database from "libsql";
import { afterAll, beforeAll, expect, test } from "vitest";
import { runPath } from "../support/client";
import { ROOT, scratchDir } from "../support/command";
import { Site, type Member } from "../support/site";
import { until } from "../support/wait";
import { event, smallRun } from "../support/writer";

const DIE_IF = path.join(scratchDir(), "die");

let site: Site;
let engineer: Member;

beforeAll(async () => {
  const preload = pathToFileURL(path.join(ROOT, "e2e/clients/dying-thread.mjs"));
  site = await Site.start({ DATABASE_URL: undefined, NODE_OPTIONS: `--import ${preload}`, DIE_IF });
  engineer = await site.member("bodies");
});
afterAll(() => site.close());

test("when the writer's thread dies in a commit, the sender is told to retry, and nothing is lost or doubled", async () => {
  const [first, ...rest] = smallRun();
  const writer = await (await site.writer()).append(first);
  const feed = await engineer.stream(`${runPath(writer.id)}/feed?level=bodies`);

  writeFileSync(DIE_IF, "");
  const refused = await writer.post({ from: 1, entries: rest });
  expect([refused.status, refused.headers.get("retry-after")]).toEqual([503, "1"]);
  expect(await engineer.run(writer.id)).toMatchObject({ status: "running", steps: 0 });

  await writer.append(...rest);
  await feed.ended;
  expect(feed.items.at(-1)).toMatchObject({ type: "done", status: "completed" });
  expect(await engineer.run(writer.id)).toMatchObject({ evidence: "sealed", steps: 1, input_tokens: 9 });
});

test("while another process holds the write lock, reads are answered and writes wait their turn", async () => {
  const ended = await (await site.writer()).append(...smallRun());
  const [writer, admin] = [await site.writer(), await site.member(null, { admin: true })];
  const other = new Database(path.join(site.dataDir, "runglass.db"));
  other.exec("PRAGMA busy_timeout = 10000; BEGIN IMMEDIATE");

  let answered = 0;
  const writes = [
    writer.post({ from: 0, entries: smallRun() }),
    admin.send("POST", "/api/admin/teams", { name: "support" }),
  ].map((sent) => sent.finally(() => answered++));
  for (let round = 0; round < 10; round++) {
    expect((await site.anonymous.fetch("/api/health")).status).toBe(200);
    expect((await engineer.items(`${runPath(ended.id)}/replay?level=bodies`)).at(-1)).toMatchObject({ type: "done" });
  }
  expect(answered).toBe(0);

  other.exec("ROLLBACK");
  other.close();
  expect((await Promise.all(writes)).map(({ status }) => status)).toEqual([200, 204]);
});

test("large and small requests for one run, which two threads write, all land once", async () => {
  const key = await site.ingest();
  const traceId = "ab".repeat(16);
  const post = (index: number) => {
    const value = { stringValue: `${index} `.repeat(index % 4 === 0 ? 1_200_000 : 1) };
    const span = {
      traceId,
      spanId: String(index + 1).padStart(16, "0"),
      name: "lookup",
      startTimeUnixNano: "1700000000000000000",
      endTimeUnixNano: "1700000001000000000",
      attributes: [{ key: "output.value", value }],
    };
    return key.send("POST", "/v1/traces", { resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] });
  };
  const replies = await Promise.all(Array.from({ length: 24 }, (_, index) => post(index % 12)));
  expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([200]));
  expect(await engineer.run(traceId)).toMatchObject({ steps: 12 });
  expect(
    await site.sql(`SELECT 1 FROM "Step" JOIN "Run" ON "key" = "runKey" WHERE "Run"."id" = $1`, traceId),
  ).toHaveLength(12);
});

test("a large batch of entries is stored whole, and verifies", async () => {
  const output = event("tool_called", { span_id: "t", tool: "read" }, { result: "line\n".repeat(600_000) });
  const writer = await (await site.writer()).append(event("run_created"), output, event("run_completed"));
  await until(async () => (await engineer.run(writer.id)).evidence === "sealed");
  const items = await engineer.items(`${runPath(writer.id)}/replay?level=bodies`);
  expect(items[1]).toMatchObject({ payload: output.payload });
});

test("a long run, which the second thread counts, is in the totals with the short ones", async () => {
  const calls = async () =>
    (await engineer.json("/api/projects/default/overview")).tool.find(({ name }) => name === "count");
  for (const steps of [3, 1200]) {
    const entries = Array.from({ length: steps }, (_, at) =>
      event("tool_called", { span_id: `t${at}`, tool: "count" }),
    );
    await (
      await (await site.writer()).append(...entries.slice(0, 600))
    ).append(...entries.slice(600), event("run_completed"));
  }
  expect(await calls()).toMatchObject({ runs: 2, calls: 1203 });
});
