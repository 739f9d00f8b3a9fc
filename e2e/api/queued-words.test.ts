import { afterAll, beforeAll, expect, test } from "vitest";
import { transaction } from "@/lib/db/client";
import { documentTexts } from "@/lib/index/words/documents";
import { storeDocuments } from "@/lib/index/words/queued";
import { LocalSite } from "../support/local-site";
import { POSTGRES_URL } from "../support/postgres";
import type { Member } from "../support/site";
import { placesOf } from "../support/stored-bytes";
import { event, smallRun } from "../support/writer";

let site: LocalSite;
let admin: Member;

beforeAll(async () => {
  site = await LocalSite.start();
  admin = await site.member("bodies", { admin: true });
});
afterAll(() => site.close());

const idsFor = async (q: string) => (await admin.json(`/api/runs?q=${q}`)).runs.map(({ id }: { id: string }) => id);
const dumpOf = (name: string) => Array.from({ length: 30_000 }, (_, at) => `${name}${at}x`);

/** What a kill leaves between a commit and the indexing of its last words. */
async function leaveQueued(id: string) {
  await (await site.writer(id)).append(...smallRun());
  const [{ key }] = await site.sql(`SELECT "key" FROM "Run" WHERE "id" = $1`, id);
  const documents = documentTexts("default", new Set(), new Set(dumpOf(id)), []).map((words, at) => ({
    runKey: Number(key),
    number: 100 + at,
    words,
  }));
  await transaction((tx) => storeDocuments(tx, [documents]));
}

test("the last word of a dump is found as soon as the dump is acknowledged, and after a reindex", async () => {
  const result = dumpOf("sku").join(" ");
  await (await site.writer("dump")).append(event("tool_called", { span_id: "t" }, { result }));
  expect([await idsFor("sku0x"), await idsFor("sku29999x")]).toEqual([["dump"], ["dump"]]);
  await site.ok(["reindex"]);
  expect([await idsFor("sku0x"), await idsFor("sku29999x")]).toEqual([["dump"], ["dump"]]);
});

test.skipIf(POSTGRES_URL)("words that a kill left in the queue are indexed by the next sweep", async () => {
  await leaveQueued("left");
  expect(await idsFor("left29999x")).toEqual([]);
  await site.pass(1);
  expect(await idsFor("left29999x")).toEqual(["left"]);
});

test.skipIf(POSTGRES_URL)("queued words go with their run", async () => {
  await leaveQueued("doomed");
  expect(await placesOf(site, "doomed29999x")).toContain("QueuedDocument.words");
  await site.ok(["delete", "--run", "doomed", "--yes"]);
  await site.pass(1);
  expect(await placesOf(site, "doomed29999x")).toEqual([]);
});
