import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import * as client from "@/lib/db/client";
import { Refusal } from "@/lib/errors/refusal";
import { queueJob, type JobKind } from "@/lib/store/jobs/job";
import { finishJob } from "@/lib/store/jobs/runner";
import { LocalSite } from "../support/local-site";
import type { Member } from "../support/site";

let site: LocalSite;
let admin: Member;

beforeAll(async () => {
  site = await LocalSite.start();
  admin = await site.member(null, { admin: true });
});
afterAll(() => site.close());

/** Writes an audit entry at each of four steps, and calls `before` ahead of each. */
async function fourSteps(action: string, before = async (_step: number) => {}, options = {}) {
  const kind: JobKind<null, number> = {
    name: action,
    ...options,
    async run(attempt) {
      for (let done = (attempt.state ?? 0) + 1; done <= 4; done++) {
        await before(done);
        await attempt.step(async (tx) => {
          await tx.auditEntry.create({ data: { actor: "test", via: "server", action, detail: String(done) } });
          return { state: done, done, total: 4 };
        });
      }
    },
  };
  const id = await client.transaction((tx) => queueJob(tx, kind, { title: action, input: null }));
  const entries = () => site.sql(`SELECT "detail" FROM "AuditEntry" WHERE "action" = $1 ORDER BY "id"`, action);
  return {
    finish: () => finishJob(kind, id),
    steps: async () => (await entries()).map(({ detail }) => detail).join(""),
    listed: async () => (await admin.json("/api/storage/jobs")).jobs.find((job: { id: string }) => job.id === id),
  };
}

test("of several that want a job done, one does it", async () => {
  let begun = 0;
  const job = await fourSteps("once", async () => void begun++);
  expect(await Promise.all([job.finish(), job.finish(), job.finish()])).toEqual([4, 4, 4]);
  expect([begun, await job.steps(), await job.listed()]).toMatchObject([4, "1234", { state: "done", percent: 100 }]);
});

test("a holder that stalls past its lease is taken over, and commits nothing afterwards", async () => {
  let hasStalled = false;
  const job = await fourSteps("stalled", async (step) => {
    if (step !== 3 || hasStalled) return;
    hasStalled = true;
    expect(await job.listed()).toMatchObject({ state: "running", percent: 50 });
    await site.pass(60);
    await job.finish();
  });
  await job.finish();
  expect(await job.steps()).toBe("1234");
});

test("a job that fails says why, and later goes on from where it was", async () => {
  let isAway = true;
  const job = await fourSteps("failing", async (step) => {
    if (step === 2 && isAway) throw new Refusal(503, "away", "The bucket is away.");
  });
  await expect(job.finish()).rejects.toThrow("The bucket is away. A running server tries again");
  expect(await job.listed()).toMatchObject({ state: "retrying", percent: 25, error: "The bucket is away." });

  isAway = false;
  await site.pass(60);
  await job.finish();
  expect([await job.steps(), await job.listed()]).toMatchObject(["1234", { state: "done", error: null }]);
});

test("a job that meets a full disk says so", async () => {
  const job = await fourSteps("cramped", () => Promise.reject(new Error("database or disk is full")));
  await expect(job.finish()).rejects.toThrow("The database's disk is full. Make room on it.");
});

const shutDown = () => Object.assign(new Error("das Datenbanksystem startet"), { code: "57P03" });

test("a job that lost the database for a moment says so", async () => {
  const job = await fourSteps("cut off", () => Promise.reject(shutDown()));
  await expect(job.finish()).rejects.toThrow("The database was busy or out of reach. A running server tries again");
});

test("whoever waits for a job when the database goes away is told that it goes on", async () => {
  const job = await fourSteps("waited for");
  const away = vi.spyOn(client, "database").mockRejectedValue(shutDown());
  onTestFinished(() => away.mockRestore());
  await expect(job.finish()).rejects.toThrow("The work is not cancelled");
  away.mockRestore();
  expect([await job.finish(), await job.steps()]).toEqual([4, "1234"]);
});

test("a job with a limit on failures is given up, and an error of its own shows no content", async () => {
  const job = await fourSteps("hopeless", () => Promise.reject(new Error("canary")), { maxFailures: 1 });
  await expect(job.finish()).rejects.toThrow("It was given up");
  expect(await job.listed()).toMatchObject({ state: "failed", error: "The server's log has the cause." });
});
