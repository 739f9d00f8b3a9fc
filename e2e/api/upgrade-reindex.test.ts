// A site that was just upgraded, before and after the job that fills its index again.
import { afterAll, beforeAll, expect, test } from "vitest";
import { upgradeJobId } from "@/lib/store/jobs/progress";
import { reindexing } from "@/lib/store/jobs/reindex";
import { finishJob } from "@/lib/store/jobs/runner";
import { Client } from "../support/client";
import { listed, searchResults } from "../support/filled-site";
import { LocalSite } from "../support/local-site";
import { openStored, storedSiteOf } from "../support/stored-format";
import { event, RunWriter } from "../support/writer";

const { secrets, content } = storedSiteOf("2");
let site: LocalSite;
let admin: Client;

beforeAll(async () => {
  site = await openStored(LocalSite, "2");
  // What an earlier release showed at names, and this one may not.
  await site.sql(
    `UPDATE "Run" SET "agent" = 'HIV symptoms', "summary" = replace("summary", '"tools":[', '"was":"HIV","tools":[')`,
  );
  await site.sql(
    `INSERT INTO "Label" ("runKey", "project", "kind", "value") SELECT "key", "project", 'tool', 'HIV' FROM "Run"`,
  );
  await site.sql(
    `INSERT INTO "Label" ("runKey", "project", "kind", "value") SELECT "key", "project", 'user hash', 'ab' FROM "Run"`,
  );
  await site.ok(["upgrade"]);
  await site.serve();
  admin = new Client(site.url, secrets.token);
});
afterAll(() => site.close());

const stale = async () => (await site.sql(`SELECT "id" FROM "Run" WHERE "isStale"`)).map(({ id }) => id);

test("until then every run is listed, and nothing of the old index shows", async () => {
  const runs = await listed(admin);
  expect([runs.length, (await stale()).length]).toEqual([content.runs.length, content.runs.length]);
  expect(JSON.stringify([runs, await admin.json("/api/projects/default/overview")])).not.toContain("HIV");
  expect((await admin.json("/api/runs?tool=HIV")).runs).toEqual([]);
  const count = await admin.send("POST", "/api/storage/count", { by: "tag", value: "any" });
  expect(await count.json()).toMatchObject({ reindexing: true });
  // A masked or erased end user is found by nothing else.
  expect(await site.sql(`SELECT 1 FROM "Label" WHERE "kind" = 'user hash'`)).toHaveLength(runs.length);
});

test("a run that is opened or written to is indexed first", async () => {
  const { id, steps, input_tokens, title, answer } = content.runs.find((run) => run.id === "labelled");
  expect(await admin.run(id)).toMatchObject({ steps, input_tokens, title, answer });

  const before = content.runs.find((run) => run.id === "open");
  const open = Object.assign(new RunWriter(new Client(site.url, secrets.ingestKey), "open"), { sent: 2 });
  await open.append(event("tool_called", { span_id: "later", tool: "lookup" }));
  expect((await listed(admin)).find((run) => run.id === "open")).toMatchObject({ steps: before.steps + 1 });
  expect(await stale()).toHaveLength(content.runs.length - 2);
});

test("the job indexes the rest, and a damaged log does not keep it from ending", async () => {
  await site.sql(
    `UPDATE "Chunk" SET "lines" = $1 WHERE "runKey" = (SELECT "key" FROM "Run" WHERE "id" = 'open')`,
    Buffer.from([1, 2, 3]),
  );
  await site.sql(`UPDATE "Run" SET "isStale" = TRUE WHERE "id" = 'open'`);
  await finishJob(reindexing, await upgradeJobId());
  expect([await stale(), await upgradeJobId()]).toEqual([[], undefined]);
  expect(await searchResults(admin)).toEqual(content.found);
});
