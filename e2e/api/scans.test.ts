// A filter that no total answers goes through the runs in slices, on the built site, where a thread does that.
import { afterAll, beforeAll, expect, test } from "vitest";
import { secondsIn } from "../support/explorer";
import { copyRun } from "../support/many-runs";
import { Site, type Member } from "../support/site";
import { event } from "../support/writer";

const RUNS = 2500;
const PATH = "/api/overview/breakdown?by=user&not_tag=test";

let site: Site, reader: Member;
beforeAll(async () => {
  site = await Site.start();
  reader = await site.member("bodies");
  const begun = event("run_created", { runglass: { user: "ana" } }, undefined, secondsIn(0));
  await (await site.writer("asked")).append(begun, event("run_completed", {}, undefined, secondsIn(1)));
  await copyRun(site, "asked", RUNS - 1);
  // Seven runs to each moment, so that slices end among runs that began together.
  await site.sql(`UPDATE "Run" SET "listedAt" = substr("listedAt", 1, 20) || CAST(100000 + "key" / 7 AS TEXT) || 'Z'`);
});
afterAll(() => site.close());

test("a scan tells its progress to whoever asks for lines, and counts each run once", async () => {
  const text = await reader.text(PATH, { headers: { accept: "application/x-ndjson" } });
  const lines = text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const { result } = lines.pop();
  expect(lines.map(({ progress }) => progress)).toEqual([
    { looked: 1000, total: RUNS },
    { looked: 2000, total: RUNS },
  ]);
  expect(result.rows).toMatchObject([{ name: "ana", runs: RUNS }]);
  expect(await reader.json(PATH)).toEqual(result);
});
