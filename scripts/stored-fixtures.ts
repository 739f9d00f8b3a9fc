// `npm run fixtures:stored -- [FORMAT]` fills a site with today's build and keeps its database as a fixture, for each
// dialect. It needs RUNGLASS_TEST_POSTGRES and pg_dump. The fixtures of a released format are never written again.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { fillSite, QUICK_SETTLING } from "../e2e/support/filled-site";
import { share } from "../e2e/support/links";
import { POSTGRES_URL } from "../e2e/support/postgres";
import { Site } from "../e2e/support/site";
import { DATABASE_FILES, lastingContentOf, STORED_FORMATS, type StoredSite } from "../e2e/support/stored-format";
import { addTeamWork, teamWorkOf } from "../e2e/support/team-work";
import { DIALECTS } from "./schema";

async function databaseOf(site: Site): Promise<Buffer | string> {
  if (site.env.DATABASE_URL === undefined) {
    const backup = await site.ok(["backup", path.join(site.dataDir, "backup")]);
    return readFileSync(path.join(backup, "runglass.db"));
  }
  const options = ["--inserts", "--no-owner", "--no-privileges", site.env.DATABASE_URL];
  // Without psql's own commands, any client can load it.
  return execFileSync("pg_dump", options, { encoding: "utf8", maxBuffer: Infinity }).replace(
    /^\\(un)?restrict .*\n/gm,
    "",
  );
}

if (POSTGRES_URL === undefined) throw new Error("Set RUNGLASS_TEST_POSTGRES to a PostgreSQL server's address.");
const folder = path.join(STORED_FORMATS, process.argv[2] ?? "1");
mkdirSync(folder, { recursive: true });

for (const dialect of DIALECTS) {
  const site = await Site.start({
    ...QUICK_SETTLING,
    RUNGLASS_ALERT_HOSTS: "127.0.0.1",
    ...(dialect === "sqlite" && { DATABASE_URL: undefined }),
  });
  try {
    const { admin, ingest } = await fillSite(site);
    const colleague = await site.member(null);
    const member = colleague.email;
    await site.ok(["team", "add", "Finance"]);
    await site.ok(["team", "grant", "Finance", "default", "usage"]);
    await site.ok(["team", "join", "Finance", member]);
    const { link } = await share(admin, "labelled", "names", { expires_at: "2200-01-01T00:00:00Z" });
    await addTeamWork(site, admin, colleague);
    const secretIn = (name: string): string => readFileSync(path.join(site.dataDir, name), "utf8");
    const stored: StoredSite = {
      secrets: {
        RUNGLASS_SECRET: secretIn("secret"),
        RUNGLASS_SIGNING_KEY: secretIn("signing-key.pem"),
        token: admin.token as string,
        ingestKey: ingest.token as string,
        link: link.token,
      },
      people: { member },
      content: await lastingContentOf(admin),
      teamWork: await teamWorkOf(admin),
    };
    await site.stop();
    writeFileSync(path.join(folder, DATABASE_FILES[dialect]), gzipSync(await databaseOf(site), { level: 9 }));
    writeFileSync(path.join(folder, `${dialect}.json`), `${JSON.stringify(stored, null, 2)}\n`);
    console.log(path.join(folder, DATABASE_FILES[dialect]));
  } finally {
    await site.close();
  }
}
