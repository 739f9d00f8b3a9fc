// Reads that go through more runs, groups or scores than one slice holds.
import { afterAll, beforeAll, expect, test } from "vitest";
import { mcpRoute } from "@/lib/http/mcp";
import { itemsIn } from "../support/client";
import { idsFor } from "../support/finding";
import { LocalSite } from "../support/local-site";
import { copyRun } from "../support/many-runs";
import { Office } from "../support/office";
import { event } from "../support/writer";

const [RUNS, THREADS] = [2400, 1100];
const timeOf = (tick: number) => `2026-03-01T00:00:00.${100000 + tick}Z`;

let site: LocalSite, admin: Office, runs;
beforeAll(async () => {
  site = await LocalSite.start();
  admin = await Office.withToken(site);
  for (const project of ["default", await admin.add("project")]) {
    const id = `of-${project}`;
    const begun = event("run_created", { agent: "support" }, undefined, timeOf(0));
    await (await site.writer(id, project)).append(begun, event("run_completed", {}, undefined, timeOf(1)));
    await copyRun(site, id, RUNS / (project === "default" ? 1 : 2) - 1);
  }
  // Seven runs to each moment, so that slices end among runs that began together. The newest have no thread.
  await site.sql(`UPDATE "Run" SET "isCounted" = FALSE, "listedAt" = substr("listedAt", 1, 20) || CAST(100000 + "key" / 7 AS TEXT) || 'Z',
    "thread" = CASE WHEN "key" < 1500 OR "key" % 40 = 0 THEN 't' || CAST("key" % ${THREADS} AS TEXT) END,
    "status" = CASE WHEN "key" % 3 = 0 THEN 'failed' ELSE 'completed' END`);
  const rows = await site.sql(
    `SELECT "key", "id", "listedAt", "thread", "status" FROM "Run" WHERE "project" = 'default'`,
  );
  runs = rows.map((row) => ({ ...row, key: Number(row.key) }));
});
afterAll(() => site.close());

const descending = (left, right) => Number(left < right) - Number(left > right);

test.each([
  ["last", timeOf(20), undefined],
  ["last", undefined, timeOf(300)],
  ["runs", timeOf(20), timeOf(300)],
  ["failed", undefined, timeOf(180)],
])("threads by %s from %s until %s are those of the period's runs, page after page", async (sort, since, until) => {
  const threads = new Map();
  for (const { thread: id, listedAt, status } of runs) {
    if (id === null || listedAt < (since ?? "") || listedAt >= (until ?? "9")) continue;
    const { runs = 0, failed = 0, last_at = "" } = threads.get(id) ?? {};
    const latest = listedAt > last_at ? listedAt : last_at;
    threads.set(id, { id, runs: runs + 1, failed: failed + Number(status === "failed"), last_at: latest });
  }
  const expected = [...threads.values()].sort(
    (left, right) =>
      descending(left[sort], right[sort]) || descending(left.last_at, right.last_at) || descending(left.id, right.id),
  );
  expect(expected.length).toBeGreaterThan(1000);

  const shown: unknown[] = [];
  for (let cursor = "0"; cursor !== null;) {
    const query = new URLSearchParams(JSON.parse(JSON.stringify({ sort, since, until, cursor, limit: 200 })));
    const page = await admin.json(`/api/projects/default/threads?${query}`);
    shown.push(...page.threads);
    cursor = page.next_cursor;
  }
  expect(shown).toMatchObject(expected);
});

async function progressOf(path: string) {
  const lines = itemsIn(await admin.text(path, { headers: { accept: "application/x-ndjson" } }));
  expect(lines.pop()).toHaveProperty("result");
  return lines.map(({ progress }) => progress as { looked: number; total: number });
}

test("threads that are added up for a period tell their progress", async () => {
  expect(await progressOf(`/api/projects/default/threads?sort=runs&since=${timeOf(0)}`)).toMatchObject([
    { total: RUNS },
  ]);
});

test("the progress of a scan of several projects has one total, and never falls back", async () => {
  const told = await progressOf("/api/overview/breakdown?by=agent&not_tag=test");
  expect(new Set(told.map(({ total }) => total))).toEqual(new Set([RUNS * 1.5]));
  const looked = told.map((each) => each.looked);
  expect(looked.length).toBeGreaterThan(1);
  expect(looked).toEqual(looked.toSorted((left, right) => left - right));
});

test("a list by score is in order, also where the best scores are of runs that its filter leaves out", async () => {
  const scored = runs.slice(0, 60).map((run) => ({ ...run, score: run.status === "failed" ? run.key % 4 : run.key }));
  for (const { id, score } of scored)
    await site.sql(
      `INSERT INTO "Score" ("project", "runId", "id", "name", "type", "number", "createdAt") VALUES ('default', $1, '', 'accuracy', 'number', $2, 0)`,
      id,
      score,
    );
  const best = scored.toSorted(
    (left, right) =>
      right.score - left.score || descending(left.listedAt, right.listedAt) || descending(left.id, right.id),
  );
  const query = "project=default&score=accuracy&sort=score.accuracy&limit=3";
  const ids = (some) => some.map(({ id }) => id);
  expect(await idsFor(admin, query)).toEqual(ids(best));
  expect(await idsFor(admin, `${query}&order=asc`)).toEqual(ids(best).reverse());
  expect(await idsFor(admin, `${query}&status=failed`)).toEqual(ids(best.filter(({ status }) => status === "failed")));
});

test("an MCP call's scan stops once its caller has left", async () => {
  const params = { name: "list_threads", arguments: { project: "default", sort: "runs", since: timeOf(0) } };
  const call = async (signal?: AbortSignal) => {
    const headers = {
      host: new URL(site.url).host,
      authorization: `Bearer ${admin.token}`,
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
    };
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
    const request = new Request(`${site.url}/mcp`, { method: "POST", headers, body, signal });
    return (await (await mcpRoute(request, { params: Promise.resolve({}) })).json()).result;
  };
  expect((await call()).structuredContent.threads).not.toEqual([]);
  expect(await call(AbortSignal.abort())).toMatchObject({ content: [{ text: expect.stringMatching(/^cancelled/) }] });
});
