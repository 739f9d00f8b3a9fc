// Databases that earlier builds wrote. Every release must open them whole, and go on from them.
import { readdirSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { MARKS } from "@/lib/masking/marks";
import { Client, runPath } from "../support/client";
import { checkExport, faultsOfParts } from "../support/exports";
import { listed } from "../support/filled-site";
import { Session } from "../support/office";
import { POSTGRES_URL } from "../support/postgres";
import { Site } from "../support/site";
import { placesOf } from "../support/stored-bytes";
import { DIALECT, lastingContentOf, openStored, STORED_FORMATS, storedSiteOf } from "../support/stored-format";
import { teamWorkOf } from "../support/team-work";
import { event, RunWriter, smallRun } from "../support/writer";

// Formats 1 and 2 gave these no title. A run with none of its own is now called after what the user said.
const GAINED_TITLES = { "two-parts": "Hi", large: `${"a long prompt ".repeat(15).slice(0, 200)}…` };

describe.each(readdirSync(STORED_FORMATS))(`stored format %s on ${DIALECT}`, (format) => {
  const { secrets, people, content: stored, teamWork } = storedSiteOf(format);
  const content = {
    ...stored,
    runs: stored.runs.map((run) => ({ ...run, title: run.title ?? GAINED_TITLES[run.id] ?? null })),
  };
  let site: Site;
  let admin: Client;

  beforeAll(async () => {
    site = await openStored(Site, format);
    await site.serve();
    admin = new Client(site.url, secrets.token);
  });
  afterAll(() => site.close());

  test("every run reads and is found as it was", async () => {
    expect(new Set(content.runs.map(({ source }) => source)).size).toBe(5);
    expect(await lastingContentOf(admin)).toEqual(content);
  });

  test.runIf(teamWork)("notes, scores, views, requests and alerts are as they were", async () => {
    expect(await teamWorkOf(admin)).toMatchObject(teamWork ?? {});
  });

  test.runIf(teamWork)("a project still masks cards, and shows the label that it opened", async () => {
    const writer = await site.writer("paid", "quiet");
    await writer.append(
      event("run_created", { runglass: { release: "v7", environment: "staging" } }),
      event("run_completed", {}, { response: "Charged 4242 4242 4242 4242 for ada@example.com" }),
    );
    const run = runPath("paid", "quiet");
    expect((await admin.json(run)).answer).toBe(`Charged ${MARKS.cards} for ada@example.com`);
    const named = await admin.json(`${run}?level=names`);
    expect([named.release, named.environment]).toEqual(["v7", undefined]);
    await site.ok(["delete", "--run", "paid", "--project", "quiet", "--yes"]);
  });

  test("every sealed part exports, and verifies with the site's public key", async () => {
    const out = path.join(site.dataDir, "exports");
    const sealed = content.runs.filter(({ evidence }) => evidence === "sealed");
    for (const { id } of sealed) await site.ok(["export", "default", id, "--out", out]);

    expect(readdirSync(out)).toHaveLength(sealed.reduce((sum, { parts }) => sum + parts, 0));
    expect(await faultsOfParts(out, await site.ok(["public-key"]))).toEqual([]);
  });

  test.skipIf(POSTGRES_URL)("a backup upgrades neither the site nor its copy, and checks the secrets", async () => {
    const [old, copy] = [await openStored(Site, format), await Site.create()];
    onTestFinished(async () => void (await Promise.all([old.close(), copy.close()])));
    const history = (where: Site) => where.sql(`SELECT "migration_name" FROM "_prisma_migrations"`);
    const before = await history(old);

    const refused = await old.run(["backup", copy.dataDir], { env: { RUNGLASS_SECRET: "another".repeat(5) } });
    expect(refused.stderr).toContain("another sign-in secret");
    await old.ok(["backup", copy.dataDir]);
    expect([await history(old), await history(copy)]).toEqual([before, before]);
  });

  test("a password, a team's grant and a share link still work", async () => {
    const member = new Session(site.url, people.member);
    expect(await member.signIn()).toBeNull();
    expect((await member.run("labelled")).level).toBe("usage");
    expect(await site.anonymous.json(`${runPath("labelled")}?share=${secrets.link}`)).toMatchObject({ level: "names" });
    expect((await admin.json("/api/admin/audit?kind=changes")).entries).toContainEqual(
      expect.objectContaining({ action: "team.join", subject: people.member }),
    );
  });

  test("the index can be rebuilt from the logs", async () => {
    await site.ok(["reindex"]);
    expect(await lastingContentOf(admin)).toEqual(content);
  });

  test("the open run can be ended, a new one is taken, and the deleted one stays deleted", async () => {
    const sender = new Client(site.url, secrets.ingestKey);
    const open = Object.assign(new RunWriter(sender, "open"), { sent: 2 });
    await open.append(event("model_called", { span_id: "a1" }, { response: "Hello" }), event("run_completed"));
    const feed = await admin.items(`${runPath("open")}/feed?level=bodies`);
    expect(feed.flatMap(({ text }) => text ?? [])).toEqual(["Hel", "lo"]);

    await new RunWriter(sender, "new").append(...smallRun());
    expect((await new RunWriter(sender, "deleted").post({ from: 0, entries: smallRun() })).status).toBe(410);
    expect(await listed(admin)).toHaveLength(content.runs.length + 1);
  });

  test("its runs can be erased, and then verify with no word left", async () => {
    expect(await placesOf(site, "a long prompt")).not.toEqual([]);
    await site.ok(["erase", "--whole-project", "default", "--yes"]);
    expect(await placesOf(site, "a long prompt")).toEqual([]);
    const key = await site.ok(["public-key"]);
    for (const { id, steps, input_tokens } of content.runs.filter(({ evidence }) => evidence === "sealed")) {
      expect(await admin.run(id)).toMatchObject({
        steps,
        input_tokens,
        title: null,
        bodies_erased_at: expect.any(String),
      });
      expect((await checkExport(admin, key, id)).faults).toEqual([]);
    }
  });
});
