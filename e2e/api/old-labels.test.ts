// A list passes over the hours in which the totals have no run of a release. It must lose none by that.
import { afterAll, beforeAll, expect, test } from "vitest";
import { transaction } from "@/lib/db/client";
import { countRuns } from "@/lib/index/totals/counting";
import { nextLabelled } from "@/lib/index/totals/next-labelled";
import { logTime } from "@/lib/outline/log-time";
import { hideForPurge, purgeRuns } from "@/lib/store/removal/purge";
import { idsFor } from "../support/finding";
import { LocalSite } from "../support/local-site";
import type { Member } from "../support/site";
import { event } from "../support/writer";

let site: LocalSite, reader: Member;
/** The time of each run that has the release v2. */
const wanted = new Map<string, string>();

const hour = (hours: number) => logTime(Date.UTC(2026, 1, 10) + Math.round(hours * 3_600_000));

async function add(id: string, release: string, time: string, project = "default") {
  if (release === "v2" && project === "default") wanted.set(id, time);
  return (await site.writer(id, project)).append(event("run_created", { runglass: { release } }, undefined, time));
}

async function addMany(release: string, count: number, from: number, to: number) {
  for (let first = 0; first < count; first += 50)
    await Promise.all(
      Array.from({ length: 50 }, (_, at) =>
        add(`${release}-${first + at}`, release, hour(from + ((to - from) * (first + at)) / count)),
      ),
    );
}

async function hide(id: string) {
  const [{ key }] = await site.sql(`SELECT "key" FROM "Run" WHERE "id" = $1`, id);
  await transaction((tx) => hideForPurge(tx, [Number(key)]));
  wanted.delete(id);
  return Number(key);
}

async function expectWholeList() {
  const ids = [...wanted].sort(([, left], [, right]) => (left < right ? -1 : 1)).map(([id]) => id);
  expect(await idsFor(reader, "release=v2&order=asc&limit=40")).toEqual(ids);
  expect(await idsFor(reader, "release=v2&limit=40")).toEqual(ids.toReversed());
}

function next(from: number, isAscending = false, values = ["v2"]) {
  return nextLabelled({ kind: "release", values, projects: ["default"] }, hour(from), isAscending);
}

beforeAll(async () => {
  site = await LocalSite.start();
  reader = await site.member("bodies");
  await site.addProject("closed");
  await addMany("v1", 200, 0, 100);
  // More than a term is read whole for.
  await addMany("v2", 1050, 100, 130);
  await addMany("v3", 400, 130, 530);
  await add("unseen", "v2", hour(400), "closed");
  await countRuns();
});
afterAll(() => site.close());

test("a list goes straight to the hours of an old release, whatever other projects have", async () => {
  await add("unseen-uncounted", "v2", hour(410), "closed");
  expect([await next(500), await next(10, true)]).toEqual([hour(130), hour(100)]);
  expect([await next(99), await next(130, true)]).toEqual([null, null]);
  expect(await next(110.5)).toBe(hour(110.5));
  expect(await next(500, false, ["v1", "v2"])).toBe(hour(130));
  await expectWholeList();
});

test("a late run and a backdated one are listed, before they are counted and after", async () => {
  await add("late", "v2", hour(300.5));
  await add("on-the-hour", "v2", hour(200));
  await add("backdated", "v2", hour(-50.5));
  await add("backdated-further", "v2", hour(-900));
  expect([await next(500), await next(99)]).toEqual([hour(300.5), hour(-50.5)]);
  await expectWholeList();
  await countRuns();
  expect([await next(500), await next(299), await next(99)]).toEqual([hour(301), hour(201), hour(-50)]);
  await expectWholeList();
});

test("a deleted run is not listed, and holds up no list once it is gone", async () => {
  const key = await hide("late");
  await expectWholeList();
  await purgeRuns([key]);
  expect(await next(500)).toBe(hour(201));
  await expectWholeList();
});

test("a run that is totalled under another of its releases is listed", async () => {
  const run = await add("both", "v1", hour(350.5));
  await countRuns();
  await run.append(event("note", { runglass: { release: "v2" } }));
  wanted.set("both", hour(350.5));
  await expectWholeList();
  await countRuns();
  await expectWholeList();
});

test("a run that has lost its label, and is still totalled under it, does not stand in for that one", async () => {
  await site.sql(`DELETE FROM "Label" WHERE "runKey" IN (SELECT "key" FROM "Run" WHERE "id" = 'v2-7')`);
  await site.sql(`UPDATE "Run" SET "isCounted" = FALSE WHERE "id" = 'v2-7'`);
  wanted.delete("v2-7");
  await expectWholeList();
});
