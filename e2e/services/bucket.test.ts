import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { Bucket, largeText, WEED } from "../support/bucket";
import { runPath } from "../support/client";
import { listed } from "../support/filled-site";
import { Session } from "../support/office";
import { Site, type Member } from "../support/site";
import { placesOf } from "../support/stored-bytes";
import { until } from "../support/wait";
import { event, smallRun } from "../support/writer";

describe.skipIf(WEED === undefined)("a site with a bucket", () => {
  let bucket: Bucket;
  let site: Site;
  let admin: Member;
  let before: string[];

  beforeAll(async () => {
    bucket = await Bucket.start();
    site = await Site.start(bucket.env("site"));
    admin = await site.member("bodies", { admin: true });
  });
  beforeEach(async () => void (before = await bucket.keys("site")));
  afterEach(() => void bucket.process?.kill("SIGCONT"));
  afterAll(() => Promise.all([site?.close(), bucket?.close()]));

  const newKeys = async () => (await bucket.keys("site")).filter((key) => !before.includes(key));
  const replayOf = (id: string) => admin.fetch(`${runPath(id)}/replay`);
  const remove = async (id: string) =>
    (await admin.send("POST", "/api/storage/delete", { by: "run", project: "default", value: id })).json();
  const largeRun = async (prompt = largeText(200_000)) => (await site.writer()).append(...smallRun({ prompt }));

  test("a large payload is in the bucket when it is acknowledged, and a small one is not", async () => {
    await (await site.writer()).append(...smallRun());
    expect(await newKeys()).toEqual([]);

    const prompt = largeText(2_500_000);
    const { id } = await largeRun(prompt);
    expect(await newKeys()).toHaveLength(3);
    expect(await site.sql(`SELECT 1 FROM "FileBlock" WHERE length("bytes") > 0`)).toEqual([]);
    expect(await (await replayOf(id)).text()).toContain(prompt);
    expect((await admin.json("/api/storage")).projects[0].bucket_bytes).toBeGreaterThan(2_500_000);
  });

  test("a step's end is joined to a start whose input is in the bucket", async () => {
    const ingest = await site.ingest();
    const langsmith = (body: object) =>
      ingest.fetch("/langsmith/runs/batch", {
        method: "POST",
        headers: { "x-api-key": ingest.token as string, "content-type": "application/json" },
        body: JSON.stringify(body),
      });
    const id = "0b0e5a52-3c1f-4f0e-9d53-6f2f6c1f7a10";
    const input = largeText(200_000);
    const start = { id, trace_id: id, name: "lookup", run_type: "tool", start_time: "2026-11-12T10:00:00Z" };
    expect((await langsmith({ post: [{ ...start, inputs: { input } }] })).ok).toBe(true);
    const end = { id, trace_id: id, end_time: "2026-11-12T10:00:01Z", outputs: { output: "found" } };
    expect((await langsmith({ patch: [end] })).ok).toBe(true);

    const ending = await admin.text(`${runPath(id)}/events/2`);
    expect([ending.includes(input), ending.includes("found")]).toEqual([true, true]);
  });

  test("a bucket that hangs holds up only the write that needs it", async () => {
    const [large, small] = await Promise.all([site.writer(), site.writer()]);
    const objects = async () => (await site.sql(`SELECT 1 FROM "BucketObject"`)).length;
    const recorded = await objects();
    bucket.process?.kill("SIGSTOP");
    let isAnswered = false;
    const waiting = large.append(...smallRun({ prompt: largeText(200_000) })).finally(() => (isAnswered = true));
    await until(async () => (await objects()) > recorded);

    await small.append(...smallRun());
    expect([isAnswered, (await admin.fetch(runPath(large.id))).status]).toEqual([false, 404]);
    bucket.process?.kill("SIGCONT");
    await waiting;
  });

  test("an object that was changed breaks its run, and one that is missing does not", async () => {
    const { id } = await largeRun();
    const evidence = async () => (await listed(admin)).find((run) => run.id === id)?.evidence;
    const key = `/${(await newKeys())[0]}`;
    await bucket.fetch(key, { method: "DELETE" });
    expect([(await replayOf(id)).status, await evidence()]).toEqual([503, "sealed"]);

    await bucket.fetch(key, { method: "PUT", body: '\0{"response":"Goodbye"}' });
    expect([(await replayOf(id)).status, await evidence()]).toEqual([409, "broken"]);
  });

  test("deleting a run removes its objects, those of a repeated payload included", async () => {
    const kept = await largeRun();
    const keptKeys = await newKeys();
    const note = event("note_added", {}, { text: largeText(200_000) });
    const { id } = await (await (await site.writer()).append(note)).append(note);
    expect(await newKeys()).toHaveLength(2);

    expect(await remove(id)).toMatchObject({ runs: 1, objects_pending: false });
    expect([await newKeys(), (await replayOf(kept.id)).status]).toEqual([keptKeys, 200]);
  });

  test("erasing a run removes its objects, and a project that stores usage writes none", async () => {
    const { id } = await largeRun();
    expect(await newKeys()).toHaveLength(1);
    const erased = await admin.send("POST", "/api/storage/erase", { by: "run", project: "default", value: id });
    expect(await erased.json()).toMatchObject({ runs: 1, objects_pending: false });
    expect([await newKeys(), (await replayOf(id)).status]).toEqual([[], 200]);

    await site.addProject("lean");
    await site.ok(["project", "set", "lean", "--store", "usage"]);
    await (await site.writer(undefined, "lean")).append(...smallRun({ prompt: largeText(200_000) }));
    expect(await newKeys()).toEqual([]);
  });

  test("a run whose objects are gone, as after a restore, is erased all the same, and breaks only if it was changed", async () => {
    const prompt = () => `quokka ${largeText(200_000)}`;
    const [sealed, changed] = [await largeRun(prompt()), await largeRun(prompt())];
    const open = await (await site.writer()).append(...smallRun({ prompt: prompt() }).slice(0, -1));
    for (const key of await newKeys()) await bucket.fetch(`/${key}`, { method: "DELETE" });
    const ofRun = `"runKey" = (SELECT "key" FROM "Run" WHERE "id" = $1)`;
    await site.sql(`UPDATE "Part" SET "sealedAt" = '2020-01-01T00:00:00Z' WHERE ${ofRun}`, changed.id);
    expect(await placesOf(site, "quokka")).not.toEqual([]);

    for (const { id } of [sealed, changed, open]) {
      const erased = await admin.send("POST", "/api/storage/erase", { by: "run", project: "default", value: id });
      expect(await erased.json()).toMatchObject({ runs: 1 });
    }
    await open.append(event("run_completed"));
    expect(await placesOf(site, "quokka")).toEqual([]);
    expect(await Promise.all([sealed, changed, open].map(async ({ id }) => (await replayOf(id)).status))).toEqual([
      200, 409, 200,
    ]);
    expect(await admin.run(sealed.id)).toMatchObject({ stored: "usage", input_tokens: 9 });
  });

  test("doctor tries the bucket, and says why it cannot", async () => {
    expect((await site.run(["doctor"])).stdout).toMatch(/ok +bucket/);
    const { code, stdout } = await site.run(["doctor"], { env: { RUNGLASS_S3_SECRET_ACCESS_KEY: "wrong" } });
    expect([code, stdout]).toEqual([1, expect.stringMatching(/FAIL +bucket .*SignatureDoesNotMatch/)]);
    expect(await newKeys()).toEqual([]);
  });

  test("while the bucket is stopped large writes get 503, and a deletion is finished once it is back", async () => {
    const { id } = await largeRun();
    await bucket.kill();
    const page = await (await Session.of(site, admin.email)).text(`/p/default/runs/${id}`);
    expect(page).toMatch(/This run cannot be read just now.*RUNGLASS_S3_URL names did not take a GET/s);
    const writer = await site.writer();
    const entries = smallRun({ prompt: largeText(200_000) });
    const refused = await writer.post({ from: 0, entries });
    expect([refused.status, (await refused.json()).code]).toEqual([503, "bucket_unavailable"]);
    expect(await remove(id)).toMatchObject({
      runs: 1,
      objects_pending: true,
      overwritten: false,
      remains: expect.arrayContaining([expect.stringContaining("bucket")]),
    });

    await bucket.serve();
    await until(async () => (await newKeys()).length === 0, "the objects to be removed");
    await writer.append(...entries);
    expect((await replayOf(writer.id)).status).toBe(200);
  });

  test("a deletion at a wrong address says so, and is finished at the right one", async () => {
    await largeRun();
    const { id } = await largeRun();
    await site.stop();
    const { stderr } = await site.run(["delete", "--run", id, "--yes"], { env: bucket.env("mistyped") });
    expect([stderr, (await newKeys()).length]).toEqual([expect.stringContaining("once that is put right"), 2]);

    await site.serve();
    await until(async () => (await newKeys()).length === 1, "the objects to be removed");
  });

  test("an old object that no commit came to name is removed, and those in use stay", async () => {
    const { id } = await largeRun();
    const inUse = await newKeys();
    await bucket.fetch("/site/stray", { method: "PUT", body: "left by a killed upload" });
    await site.sql(`INSERT INTO "BucketObject" ("name", "owner", "keepUntil") VALUES ('stray', 'run:default/x', 1)`);
    await site.sql(`UPDATE "BucketObject" SET "keepUntil" = 1`);
    await site.stop();
    await site.serve();

    await until(async () => !(await newKeys()).includes("site/stray"));
    expect([await newKeys(), (await replayOf(id)).status]).toEqual([inUse, 200]);
  });
});
