import { afterAll, beforeAll, expect, test } from "vitest";
import { transaction } from "@/lib/db/client";
import { notifyOthers } from "@/lib/db/notifications";
import { connectToPostgresql } from "@/lib/db/postgresql";
import { LocalSite } from "../support/local-site";
import { POSTGRES_URL } from "../support/postgres";
import { until } from "../support/wait";
import { event, smallRun } from "../support/writer";

let site: LocalSite;

beforeAll(async () => void (site = await LocalSite.start()));
afterAll(() => site.close());

test("a run whose key passes 32 bits is written, found, counted and deleted", async () => {
  const admin = await site.member("bodies", { admin: true });
  await (await site.writer()).append(...smallRun());
  const last = 2 ** 40;
  await site.sql(POSTGRES_URL ? `SELECT setval('"Run_key_seq"', ${last})` : `UPDATE sqlite_sequence SET seq = ${last}`);

  const writer = await (await site.writer()).append(event("run_created", { runglass: { title: "zebra", user: "u" } }));
  await writer.append(...smallRun().slice(1));
  const [{ key }] = await site.sql(`SELECT "key" FROM "Run" WHERE "id" = $1`, writer.id);
  expect(Number(key)).toBe(last + 1);
  for (const filter of ["q=zebra", "user=u"])
    expect((await admin.json(`/api/runs?${filter}`)).runs).toMatchObject([{ id: writer.id }]);
  expect(await admin.run(writer.id)).toMatchObject({ status: "completed" });
  expect((await admin.fetch("/api/projects/default/overview")).status).toBe(200);
  expect((await admin.json("/api/storage")).projects).toMatchObject([{ runs: 2 }]);

  await admin.send("POST", "/api/storage/delete", { by: "user", value: "u" });
  expect((await admin.json("/api/runs?q=zebra")).runs).toEqual([]);
});

test.runIf(POSTGRES_URL)("every topic of a commit is notified, however long the topics are", async () => {
  const listener = await connectToPostgresql(site.env.DATABASE_URL as string);
  const heard: string[] = [];
  listener.on("notification", ({ payload = "" }) => heard.push(...payload.split(" ").slice(1)));
  await listener.query("LISTEN runglass");

  const topics = Array.from({ length: 120 }, (_, index) => `run:${"é".repeat(100)}/${index}`);
  await transaction((tx) => notifyOthers(tx, [...topics, "x".repeat(9000)]));
  await until(() => heard.length > topics.length);
  await listener.end();
  expect(heard).toEqual([...topics, "*"]);
});
