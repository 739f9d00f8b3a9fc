// The overview's scores come from stored totals, which follow every change to a score or to its run.
import { afterAll, beforeAll, expect, test } from "vitest";
import { runPath, type Client } from "../support/client";
import { LocalSite } from "../support/local-site";
import { must, Office } from "../support/office";
import { event } from "../support/writer";

// Days in Kathmandu begin at 18:15 UTC.
const QUERY = "zone=Asia/Kathmandu&since=2026-03-01T18:15Z&until=2026-03-03T18:15Z";
const [FIRST_DAY, SECOND_DAY] = ["2026-03-02T18:10:00Z", "2026-03-02T18:20:00Z"];

let site: LocalSite, admin: Office;
beforeAll(async () => {
  site = await LocalSite.start();
  admin = await Office.withToken(site);
});
afterAll(() => site.close());

async function newProject() {
  const project = await admin.add("project");
  const key = await site.ingest(project);
  async function read(more: string, reader: Client) {
    const { scores } = await reader.json(`/api/overview/scores?project=${project}&${QUERY}${more}`);
    return Object.fromEntries(
      scores.map(({ name, type, count, mean, series }) => [name, [type, count, mean, series.map((step) => step.mean)]]),
    );
  }
  return {
    project,
    async record(id: string, time: string) {
      const entries = [event("run_created", { agent: "support" }, {}, time), event("run_completed", {}, {}, time)];
      await (await site.writer(id, project)).append(...entries);
    },
    score: (id: string, body: object) => must(key.send("POST", `/api/ingest/runs/${id}/scores`, body)),
    /** From the totals, which must be what the runs themselves add up to. */
    async figures(reader: Client = admin) {
      const stored = await read("", reader);
      expect(await read("&agent=support", reader)).toEqual(stored);
      return stored;
    },
  };
}

test("a score counts on its run's day, whether it comes before the run or after it was counted", async () => {
  const { project, record, score, figures } = await newProject();
  await score("late", { name: "accuracy", value: 0.25 });
  await record("early", FIRST_DAY);
  expect(await figures()).toEqual({});

  await record("late", SECOND_DAY);
  await score("early", { name: "accuracy", value: 1 });
  await score("early", { name: "accuracy", value: "unsure" });
  await score("early", { name: "was helpful", value: false });
  await score("late", { name: "tone", value: "curt" });
  const expected = {
    accuracy: ["number", 3, 0.625, [1, 0.25]],
    "was helpful": ["boolean", 1, 0, [0, null]],
    tone: ["label", 1, null, [null, null]],
  };
  expect(await figures()).toEqual(expected);
  const { scores } = await admin.json(`/api/overview/scores?project=${project}&${QUERY}`);
  expect(scores[0]).toMatchObject({ name: "accuracy", count: 3, labels: 1 });
  expect(await figures(await site.member("usage", { project }))).toEqual(expected);
  expect(await figures(await site.member("names", { project }))).toEqual({});

  await must(admin.send("POST", "/api/storage/erase", { by: "run", project, value: "early" }));
  expect(await figures()).toEqual(expected);
  await site.ok(["reindex"]);
  expect(await figures()).toEqual(expected);
});

test("a score that is replaced, taken back or deleted leaves nothing of itself in the totals", async () => {
  const { project, record, score, figures } = await newProject();
  for (const id of ["one", "two"]) await record(id, FIRST_DAY);
  await score("one", { name: "accuracy", value: -0.1 });
  await score("two", { id: "judge", name: "accuracy", value: 1e300 });
  expect((await figures()).accuracy).toEqual(["number", 2, 5e299, [5e299, null]]);

  await score("two", { id: "judge", name: "renamed", value: 7 });
  const own = `${runPath("one", project)}/scores`;
  await must(admin.send("POST", own, { name: "mine", value: true }));
  const accuracy = ["number", 1, -0.1, [-0.1, null]];
  expect(await figures()).toEqual({
    accuracy,
    renamed: ["number", 1, 7, [7, null]],
    mine: ["boolean", 1, 1, [1, null]],
  });

  await must(admin.send("DELETE", `${own}?name=mine`));
  await must(admin.send("POST", "/api/storage/delete", { by: "run", project, value: "two" }));
  expect(await figures()).toEqual({ accuracy });
  const stored = `SELECT DISTINCT "value" FROM "Total" WHERE "project" = $1 AND "kind" LIKE 'score%'`;
  expect(await site.sql(stored, project)).toEqual([{ value: "number accuracy" }]);
});
