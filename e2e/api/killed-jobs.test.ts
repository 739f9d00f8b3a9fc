import { expect, onTestFinished, test } from "vitest";
import { tell } from "../support/finding";
import { copyRun } from "../support/many-runs";
import { Site } from "../support/site";
import { placesOf } from "../support/stored-bytes";
import { until } from "../support/wait";
import { event } from "../support/writer";

const RUNS = 3000;

test("a deletion and a repricing that are killed half way finish after the restart", async () => {
  const site = await Site.start();
  onTestFinished(() => site.close());
  const admin = await site.member("bodies", { admin: true });
  await site.sql(`INSERT INTO "Project" ("name") VALUES ('trial')`);
  for (const [id, project, model] of [
    ["priced", "default", "own-model"],
    ["doomed", "trial", "other-model"],
  ]) {
    const call = event("model_called", { span_id: "a1", model, input_tokens: 10_000, output_tokens: 0 });
    await (await site.writer(id, project)).append(event("run_created"), call, event("run_completed"));
    await copyRun(site, id, RUNS - 1);
  }
  const audit = async () =>
    (await site.sql(`SELECT "detail" FROM "AuditEntry" WHERE "action" = 'runs.delete'`)).map(({ detail }) => detail);
  const cost = async () => Number((await site.sql(`SELECT sum("costUsd") AS "usd" FROM "Run"`))[0].usd);

  const price = { model: "own-model", input: 1, output: 1 };
  void admin.send("PUT", "/api/prices", price).catch(() => {});
  await until(async () => (await cost()) > 0);
  void admin.send("POST", "/api/storage/delete", { by: "project", project: "trial" }).catch(() => {});
  await until(async () => (await audit()).length > 0);
  await site.stop("SIGKILL");
  expect(await audit()).toEqual([expect.stringMatching(/^\d+ of 3000 runs so far$/)]);
  expect(await cost()).toBeLessThan(29);

  // As it stands once the dead server's leases have run out.
  await site.sql(`UPDATE "Job" SET "dueAt" = "dueAt" - 6000`);
  await site.serve();
  await until(async () => (await site.sql(`SELECT 1 FROM "Job" WHERE "endedAt" IS NULL`)).length === 0);
  expect(await audit()).toEqual(["3000 runs, all that the project had"]);
  expect((await admin.json("/api/storage")).projects).toMatchObject([{ name: "default", runs: RUNS }]);
  expect((await admin.json("/api/projects/default/breakdown?by=model")).rows[0].cost_usd).toBeCloseTo(30);
});

test("an erasure that is killed half way finishes after the restart", async () => {
  const site = await Site.start();
  onTestFinished(() => site.close());
  const admin = await site.member("bodies", { admin: true });
  await Promise.all(
    Array.from({ length: 300 }, (_, at) => tell(site, `run-${at}`, { prompt: "quokka", about: { user: "quokka" } })),
  );
  const erased = async () =>
    Number((await site.sql(`SELECT count(*) AS "runs" FROM "Run" WHERE "erasedAt" IS NOT NULL`))[0].runs);

  void admin.send("POST", "/api/storage/erase", { by: "user", value: "quokka" }).catch(() => {});
  await until(erased);
  await site.stop("SIGKILL");
  expect(await erased()).toBeLessThan(300);

  await site.sql(`UPDATE "Job" SET "dueAt" = "dueAt" - 6000`);
  await site.serve();
  await until(async () => (await site.sql(`SELECT 1 FROM "Job" WHERE "endedAt" IS NULL`)).length === 0);
  expect([await erased(), await placesOf(site, "quokka")]).toEqual([300, []]);
  expect((await admin.json("/api/projects/default/breakdown?by=agent")).rows).toMatchObject([
    { runs: 300, input_tokens: 30_000 },
  ]);
});
