import { execFileSync, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import which from "which";
import { sha256 } from "@/lib/evidence/hash";
import { manifestOf } from "@/lib/evidence/manifest";
import { Verifier } from "@/lib/evidence/verify";
import { linesOf } from "@/lib/store/log/chunk";
import { pack } from "@/lib/db/pack";
import { runPath } from "../support/client";
import { ROOT } from "../support/command";
import { POSTGRES_URL } from "../support/postgres";
import { Site } from "../support/site";
import { event, smallRun } from "../support/writer";

async function newSite() {
  const site = await Site.create();
  onTestFinished(() => site.close());
  return site;
}

test("a run that is rewritten in the database, chain and manifest included, is caught at the next replay", async () => {
  const site = await newSite();
  await site.serve();
  const engineer = await site.member("bodies");
  const { id } = await (
    await site.writer()
  ).append(event("run_created", { approved: "nobody" }), event("run_completed"));
  expect(await engineer.text(`${runPath(id)}/replay`)).toContain("nobody");

  const [stored] = await site.sql(`SELECT "lines" FROM "Chunk"`);
  const [first, last] = linesOf({ lines: new Uint8Array(stored.lines) }).map(String);
  const forgedFirst = first.replace("nobody", "the board");
  const forged = [forgedFirst, last.replace(sha256(first), sha256(forgedFirst))];
  const manifest = manifestOf({ runId: id, events: 2, last: sha256(forged[1]), payloads: [] });
  // The forgery is good: only the seal can tell.
  const verifier = new Verifier(id);
  for (const line of forged) verifier.addLine(Buffer.from(line), () => "missing");
  expect(verifier.finish({ manifest, present: new Set() })).toEqual([]);
  await site.sql(`UPDATE "Chunk" SET "lines" = $1`, pack(Buffer.from(`${forged.join("\n")}\n`)));
  await site.sql(`UPDATE "Part" SET "manifest" = $1`, pack(manifest));

  const response = await engineer.fetch(`${runPath(id)}/replay`);
  expect([response.status, await response.json()]).toMatchObject([409, { problems: [{ code: "seal-signature" }] }]);
  expect((await engineer.run(id)).evidence).toBe("broken");
});

test.skipIf(POSTGRES_URL || !which.sync("prlimit", { nothrow: true }))(
  "a disk that takes no more gives 503, keeps reads working, and loses nothing",
  async () => {
    const site = await newSite();
    await site.serve();
    const engineer = await site.member("bodies");
    const limitFiles = (bytes: string) =>
      execFileSync("prlimit", [`--pid=${site.server?.child.pid}`, `--fsize=${bytes}:`]);
    const stored: string[] = [];
    const write = async (prompt = randomBytes(50_000).toString("hex")) => {
      const writer = await site.writer();
      const response = await writer.post({ from: 0, entries: smallRun({ prompt }) });
      if (response.ok) stored.push(writer.id);
      return response;
    };
    await write();
    limitFiles("2000000");

    let response = await write();
    while (response.ok) response = await write();
    expect([response.status, response.headers.get("retry-after")]).toEqual([503, "1"]);
    limitFiles("0");
    expect([(await write("Hi")).status, (await site.anonymous.fetch("/api/health")).status]).toEqual([503, 200]);
    expect((await engineer.json("/api/runs?limit=200&q=hello")).runs).toHaveLength(stored.length);
    for (const id of stored) expect((await engineer.items(`${runPath(id)}/replay`)).at(-1)?.type).toBe("done");

    limitFiles("unlimited");
    expect((await write()).status).toBe(200);
  },
);

test("a migration that is killed part way leaves a site that starts", async () => {
  const site = await newSite();
  const env = { NODE_ENV: "test" as const, ...site.env };
  const killed = spawnSync(process.execPath, ["--import=tsx", "e2e/support/killed-migration.ts"], { cwd: ROOT, env });
  expect([killed.signal, String(killed.stderr)]).toEqual(["SIGKILL", ""]);

  await site.serve();
  const { id } = await (await site.writer()).append(...smallRun());
  expect((await (await site.member("bodies")).run(id)).answer).toBe("Hello");
});

test("a migration that fails gives the database's own reason, and can be run again", async () => {
  const site = await newSite();
  await site.sql(`CREATE TABLE "Run" ("owner" TEXT)`);
  const { code, stderr } = await site.run(["serve"]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/migration 0001_tables failed.*"Run" already exists/)]);

  await site.sql(`DROP TABLE "Run"`);
  await site.ok(["project", "add", "support"]);
});

test("a database from a newer release is refused", async () => {
  const site = await newSite();
  await site.ok(["project", "add", "support"]);
  await site.sql(
    `INSERT INTO "_prisma_migrations" ("id", "checksum", "migration_name") VALUES ('1', '', '9999_later')`,
  );
  const { code, stderr } = await site.run(["serve"]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^runglass: .*newer Runglass.*Upgrade/)]);
});

test("an instance with a wrong setting, or with another site's secrets, does not start", async () => {
  const site = await newSite();
  await site.makeSite();
  await site.ok(["public-key"]);
  for (const [name, value] of [
    ["RUNGLASS_SECRET", "another site's secret, long enough"],
    ["RUNGLASS_SIGNING_KEY", "not a key"],
    ["RUNGLASS_STALL_SECONDS", "10m"],
  ]) {
    const { code, stderr } = await site.run(["serve"], { env: { [name]: value } });
    expect([code, stderr]).toEqual([1, expect.stringMatching(new RegExp(`^runglass: .*${name}.*\n$`))]);
  }
});
