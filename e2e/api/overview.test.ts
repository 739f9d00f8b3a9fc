import { afterAll, beforeAll, expect, test } from "vitest";
import type { Overview } from "@/lib/features/overview/view";
import { secondsIn, step } from "../support/explorer";
import { idsFor, tell } from "../support/finding";
import { LocalSite } from "../support/local-site";
import type { Site, Member } from "../support/site";
import { event } from "../support/writer";

const HOUR = 3600;
const DAYS = "since=2026-11-12&until=2026-11-15";

let site: Site;
let finance: Member;

beforeAll(async () => {
  site = await LocalSite.start();
  finance = await site.member("usage");
  await tell(site, "quick", { seconds: 1, tokens: 1000 });
  await tell(site, "slow", { at: 60, seconds: 30, tokens: 3000, agent: "travel" });
  await tell(site, "broken", { at: 13.5 * HOUR, seconds: 4, tool: "ask_carrier", error: "down" });
  await tell(site, "homemade", { at: 48 * HOUR, seconds: 8, tokens: 50, model: "homemade-1" });
});
afterAll(() => site.close());

const overview = (viewer: Member, query = DAYS, project = "default"): Promise<Overview> =>
  viewer.json(`/api/projects/${project}/overview?${query}`);

test("adds up runs, failures, durations, tokens and cost, and leaves unknown what is unknown", async () => {
  const { total, series, model, agent, tool } = await overview(finance);
  const cost = Number((await finance.run("quick")).cost_usd) + Number((await finance.run("slow")).cost_usd);
  expect(cost).toBeGreaterThan(0);
  expect(total).toEqual({
    runs: 4,
    failed: 1,
    p50_ms: 4000,
    p95_ms: 30_000,
    input_tokens: 4050,
    output_tokens: 30,
    cost_usd: expect.closeTo(cost, 9),
    cost_is_partial: true,
    cost_may_be_high: true,
  });
  expect(series).toMatchObject([
    { since: "2026-11-12T00:00:00.000Z", runs: 3, failed: 1, cost_is_partial: false },
    { runs: 0, p50_ms: null, input_tokens: null, cost_usd: null },
    { runs: 1, input_tokens: 50, cost_usd: null },
  ]);
  expect(model).toMatchObject([
    { name: "gpt-4o-mini", runs: 2, input_tokens: 4000 },
    { name: "homemade-1", cost_usd: null },
  ]);
  expect(agent).toMatchObject([
    { name: "support", runs: 3 },
    { name: "travel", p50_ms: 30_000 },
  ]);
  expect(tool).toMatchObject([
    { name: "lookup", failed: 0 },
    { name: "ask_carrier", failed: 1, input_tokens: null },
  ]);
});

test.each([
  "since=2026-11-12T00:00%2B01:00&until=2026-11-15T00:00%2B01:00",
  "since=2026-11-12T00:00%2B05:30&until=2026-11-15T00:00%2B05:30",
  "since=2026-11-12T11:00Z&until=2026-11-13T01:00Z&step=hour",
])("each point of %s counts the runs that its period lists", async (query) => {
  const { series, agent, total } = await overview(finance, query);
  for (const { since, until, runs } of series) expect(await idsFor(finance, { since, until })).toHaveLength(runs);
  expect(total.runs).toBeGreaterThan(0);
  expect(agent.reduce((sum, { runs }) => sum + runs, 0)).toBe(total.runs);
});

test("narrows its series to one name", async () => {
  expect((await overview(finance, `${DAYS}&by=agent&name=travel`)).series.map(({ runs }) => runs)).toEqual([1, 0, 0]);
});

test("at names has the same counts, and no tokens or cost", async () => {
  const shown = await overview(await site.member("names"));
  expect(shown.total).toEqual({ runs: 4, failed: 1, p50_ms: 4000, p95_ms: 30_000 });
  expect(JSON.stringify(shown)).not.toMatch(/tokens|cost/);
});

test("counts a run once as it grows, moves to an earlier day and fails, and forgets it when deleted", async () => {
  await site.addProject("moving");
  const reader = await site.member("usage", { project: "moving" });
  const writer = await site.writer("growing", "moving");
  const call = (id: string, at: number, tokens: number) =>
    step("model_called", id, null, [at, at + 1], { model: id, input_tokens: tokens });
  const points = async () =>
    (await overview(reader, DAYS, "moving")).series.map(({ runs, failed, input_tokens }) => [
      runs,
      failed,
      input_tokens,
    ]);
  const none = [0, 0, null];

  await writer.append(event("run_created", {}, undefined, secondsIn(24 * HOUR)), call("first", 24 * HOUR, 5));
  expect(await points()).toEqual([none, [1, 0, 5], none]);
  await writer.append(call("second", 24 * HOUR, 7), event("run_failed"));
  expect(await points()).toEqual([none, [1, 1, 12], none]);
  expect((await overview(reader, DAYS, "moving")).model).toMatchObject([
    { name: "first", input_tokens: 5 },
    { name: "second", input_tokens: 7 },
  ]);

  await site.sql(
    `UPDATE "Run" SET "listedAt" = '2026-11-12T10:00:00.000000Z', "isCounted" = false WHERE "id" = 'growing'`,
  );
  expect(await points()).toEqual([[1, 1, 12], none, none]);
  await site.ok(["delete", "--project", "moving", "--run", "growing", "--yes"]);
  expect(await points()).toEqual([none, none, none]);
  expect(await site.sql(`SELECT "value" FROM "Total" WHERE "project" = 'moving'`)).toEqual([]);
});

test("one absurd count of tokens does not spoil its neighbours' sum", async () => {
  await tell(site, "sane", { at: 100 * HOUR, tokens: 7 });
  await tell(site, "absurd", { at: 100 * HOUR, tokens: 1e300 });
  expect((await overview(finance, "since=2026-11-16&until=2026-11-17")).total).toMatchObject({
    runs: 2,
    input_tokens: 7,
  });
});

test.each(["since=2026-11-13&until=2026-11-12", "since=2020-01-01&step=hour", "by=model"])(
  "refuses %s",
  async (query) => {
    expect((await finance.fetch(`/api/projects/default/overview?${query}`)).status).toBe(400);
  },
);

test("hours stay on the hour after the clocks change by half of one", async () => {
  const night = "since=2026-04-04T13:00Z&until=2026-04-04T17:30Z&step=hour&zone=Australia/Lord_Howe";
  const clock = new Intl.DateTimeFormat("en-GB", { timeStyle: "short", timeZone: "Australia/Lord_Howe" });
  const { series } = await overview(finance, night);
  expect(series.map(({ since }) => clock.format(new Date(since))).join(" ")).toBe("00:00 01:00 01:30 02:00 03:00");
});

test.each(["overview?", "overview/graph?", "overview/scores?", "overview/breakdown?by=agent&"])(
  "%s names a filter that the reader's level hides",
  async (path) => {
    expect((await finance.json(`/api/${path}user=ann&status=failed`)).hidden_filters).toEqual(["user"]);
    expect(await finance.json(`/api/${path}status=failed`)).not.toHaveProperty("hidden_filters");
  },
);
