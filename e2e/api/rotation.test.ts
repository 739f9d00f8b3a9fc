import { createPublicKey, generateKeyPairSync } from "node:crypto";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { keyIdOf, pemOf } from "@/lib/site/secrets";
import { runPath } from "../support/client";
import { LocalSite } from "../support/local-site";
import { POSTGRES_URL } from "../support/postgres";
import { Site, type Member } from "../support/site";
import { openStored } from "../support/stored-format";
import { until } from "../support/wait";
import { event, smallRun } from "../support/writer";

let site: LocalSite;
let reader: Member;

beforeAll(async () => {
  site = await LocalSite.start();
  reader = await site.member("bodies");
});
afterAll(() => site.close());

const inData = (name: string, where: Site = site) => path.join(where.dataDir, name);
const secrets = () => ["secret", "signing-key.pem"].map((name) => readFileSync(inData(name), "utf8"));
const threadOf = async (id: string) => (await site.sql(`SELECT "thread" FROM "Run" WHERE "id" = $1`, id))[0].thread;
const replayStatus = async (id: string) => (await reader.fetch(`${runPath(id)}/replay`)).status;

async function turnIn(thread_id: string) {
  const writer = await site.writer();
  return (await writer.append(event("run_created", { runglass: { thread_id } }), ...smallRun().slice(1))).id;
}

async function verifyExport(where: Site, id: string) {
  writeFileSync(inData("site.pem", where), await where.ok(["public-key"]));
  const folder = await where.ok(["export", "default", id, "--out", inData("exports", where)]);
  return where.ok(["verify", folder, "--public-key", inData("site.pem", where)]);
}

test("a running site takes its new secrets, old seals verify, and threads go on", async () => {
  const [first, before] = [await turnIn("chat-1"), secrets()];
  await site.ok(["rotate"]);
  expect(secrets().filter((text) => before.includes(text))).toEqual([]);
  expect(readdirSync(site.dataDir).filter((name) => name.endsWith(".next"))).toEqual([]);
  expect(JSON.stringify(await site.sql(`SELECT * FROM "Site"`))).not.toContain(before[0]);

  const second = await turnIn("chat-1");
  expect(await threadOf(second)).toBe(await threadOf(first));
  const keyOf = async (id: string) => (await reader.run(id)).seals[0].key_id;
  expect(await keyOf(second)).not.toBe(await keyOf(first));
  expect([await replayStatus(first), await replayStatus(second)]).toEqual([200, 200]);
  expect(await verifyExport(site, first)).toContain("unchanged since it was sealed");
});

test("with both secrets lost, a backup still works, and a rotation keeps seals and rejoins threads", async () => {
  const [kept, unreadable] = [await turnIn("chat-2"), await turnIn("chat-3")];
  await site.sql(`DELETE FROM "Chunk" WHERE "runKey" = (SELECT "key" FROM "Run" WHERE "id" = $1)`, unreadable);
  const inner = event("step_started", { span_id: "b1", runglass: { thread_id: "inner chat" } });
  const outer = event("run_created", { runglass: { thread_id: "chat-2" } });
  await (await site.writer()).append(outer, inner, event("run_completed"));
  await site.ok(["project", "set", "default", "--mask", "emails"]);
  await turnIn("ada@example.com");
  const { seals } = await reader.run(kept);
  for (const name of ["secret", "signing-key.pem"]) rmSync(inData(name));
  expect(await site.run(["public-key"])).toMatchObject({ code: 1, stderr: expect.stringContaining("runglass rotate") });
  if (!POSTGRES_URL)
    expect(await site.run(["backup", inData("backup")])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("lacks the site's signing key"),
    });

  expect((await site.run(["rotate"])).stderr).toContain("Rejoined 3 threads. 2 could not be rejoined");
  expect(await site.ok(["delete", "--thread", "inner chat"])).toBe("1");
  expect(await threadOf(await turnIn("chat-2"))).toBe(await threadOf(kept));
  expect([await replayStatus(kept), (await reader.run(kept)).seals]).toEqual([200, seals]);
});

test("a key that someone adds to the database is not one of the site's", async () => {
  const forged = createPublicKey(generateKeyPairSync("ed25519").privateKey);
  const before = await site.ok(["public-key"]);
  await site.sql(
    `INSERT INTO "FormerKey" SELECT $1, $2, "endorsement" FROM "FormerKey" LIMIT 1`,
    keyIdOf(forged),
    pemOf(forged),
  );
  expect([before.match(/BEGIN/g)?.length, await site.ok(["public-key"])]).toEqual([3, before]);
});

test("a secret of the environment is handed over, and runs whose key was lost before the upgrade still open", async () => {
  const old = await openStored(Site, "2");
  onTestFinished(() => old.close());
  old.env.RUNGLASS_SIGNING_KEY = "";
  await old.ok(["upgrade"]);
  const { stdout, stderr } = await old.run(["rotate"]);
  expect(stderr).toMatch(/\d+ parts got a new seal/);
  expect((await old.run(["public-key"])).code).toBe(1);

  old.env.RUNGLASS_SECRET = /^RUNGLASS_SECRET=(.+)\n$/.exec(stdout)?.[1];
  expect(await verifyExport(old, "labelled")).toContain("unchanged since it was sealed");
});

test("a server is not ready without the printed secrets, which need no quotes in a shell", async () => {
  const old = await openStored(Site, "2");
  onTestFinished(() => old.close());
  await old.serve();
  const health = async () => (await old.anonymous.fetch("/api/health")).status;
  expect(await health()).toBe(200);
  const { stdout } = await old.run(["rotate"]);
  expect(stdout).toMatch(/^(RUNGLASS_\w+=[\w+/-]+\n){2}$/);
  await until(async () => (await health()) === 503, "the server with the old secrets to say that it is not ready");

  Object.assign(
    old.env,
    Object.fromEntries(
      stdout
        .trim()
        .split("\n")
        .map((line) => line.split("=")),
    ),
  );
  expect(await verifyExport(old, "labelled")).toContain("unchanged since it was sealed");
});

test("a hashed step and a repeated amendment are known again after a rotation", async () => {
  await site.addProject("lean");
  await site.ok(["project", "set", "lean", "--store", "usage"]);
  await site.grant(reader.email, "lean", "usage");
  const ingest = await site.ingest("lean");
  const batch = (body: object) =>
    ingest.text("/langsmith/runs/batch", {
      method: "POST",
      headers: { "x-api-key": ingest.token as string, "content-type": "application/json" },
      body: JSON.stringify(body),
    });
  const id = "0b0e5a52-3c1f-4f0e-9d53-6f2f6c1f7a10";
  const record = { id, trace_id: id, name: "lookup", run_type: "tool", start_time: 1_790_000_000_000 };
  await batch({ patch: [{ ...record, end_time: 1_790_000_001_000 }] });
  const amend = () => batch({ post: [{ ...record, inputs: { order: 7 } }] });
  await amend();
  const step = { span_id: "look up order", tool: "orders" };
  const writer = await (await site.writer(undefined, "lean")).append(event("run_created"), event("step_started", step));

  await site.ok(["rotate"]);
  await writer.append(event("tool_called", step), event("run_completed"));
  await amend();
  await site.pass(31);
  const amendments = (await reader.text(`${runPath(id, "lean")}/replay`)).match(/step_amended/g);
  expect([(await reader.run(writer.id, "lean")).steps, amendments?.length]).toEqual([1, 1]);
});
