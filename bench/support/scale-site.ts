// A site with a month of made-up runs, and someone who reads it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { must, Session } from "../../e2e/support/office";
import { POSTGRES_URL, queryPostgres } from "../../e2e/support/postgres";
import { Site } from "../../e2e/support/site";
import { PROJECTS, runAt, type MadeUpRun } from "./many-runs";
import type { Case, Levels } from "./scale-cases/case";
import { listCases } from "./scale-cases/list";
import { overviewCases } from "./scale-cases/overview";
import { ALERT, PROJECT, projectCases, VIEWS } from "./scale-cases/project";

export type Dialect = "SQLite" | "PostgreSQL";

const RUNS_A_DELIVERY = 100;

/** Filling takes minutes, so with RUNGLASS_BENCH_SCALE_DATA a folder, or a database, keeps the runs for the next time. */
export async function siteFor(count: number, dialect: Dialect): Promise<Site> {
  const kept = process.env.RUNGLASS_BENCH_SCALE_DATA;
  const folder = kept && { RUNGLASS_DATA: `${kept}/${dialect}-${count}` };
  if (dialect === "SQLite" || POSTGRES_URL === undefined) return Site.create({ DATABASE_URL: undefined, ...folder });
  if (!folder) return Site.create();
  const name = `runglass_bench_${count}`;
  const found = await queryPostgres(POSTGRES_URL, "SELECT 1 FROM pg_database WHERE datname = $1", [name]);
  if (found.length === 0) await queryPostgres(POSTGRES_URL, `CREATE DATABASE ${name}`);
  return Site.create({ DATABASE_URL: new URL(name, POSTGRES_URL).href, ...folder });
}

export async function fill(site: Site, count: number): Promise<void> {
  await site.makeSite();
  const filler = fileURLToPath(new URL("fill-runs.ts", import.meta.url));
  execFileSync(process.execPath, ["--max-semi-space-size=128", "--import", "tsx", filler, String(count)], {
    env: { ...process.env, ...site.env },
    stdio: "inherit",
  });
}

/** An alert with a long log, in place of an earlier viewer's. No run arrives in its project, so it sends nothing. */
async function addAlert(site: Site, ownerId: string, count: number): Promise<void> {
  await site.sql(`DELETE FROM "Alert"`);
  await site.sql(
    `INSERT INTO "Alert" ("id", "project", "ownerId", "when", "url", "level", "secret", "createdAt")
     VALUES ($1, $2, $3, 'new_problem', $4, 'names', '', 0)`,
    ...[ALERT, PROJECT, ownerId, site.url],
  );
  await site.sql(
    `WITH RECURSIVE "each" ("number") AS (VALUES (0) UNION ALL SELECT "number" + 1 FROM "each" WHERE "number" < ${count / RUNS_A_DELIVERY})
     INSERT INTO "AlertDelivery" ("id", "alertId", "isTest", "notices", "state", "createdAt")
     SELECT CAST("number" AS TEXT), $1, FALSE, 1, 'delivered', ${Date.now()} - "number" * 1000 FROM "each"`,
    ALERT,
  );
}

/** An admin, signed in, with `bodies`, `usage` and `names` by turns in the first projects. */
export async function viewerOf(
  site: Site,
  count: number,
  projects: number,
): Promise<{ viewer: Session; cases: Case[] }> {
  const levels = Object.fromEntries(
    PROJECTS.slice(0, projects).map((name, at) => [name, ["bodies", "usage", "names"][at % 3]]),
  ) as Levels;
  const { email } = await site.member(null, { admin: true });
  const [{ id }] = await site.sql(`SELECT "id" FROM "User" WHERE "email" = $1`, email);
  for (const [project, level] of Object.entries(levels))
    await site.sql(
      `INSERT INTO "Grant" ("id", "userId", "projectName", "level") VALUES ($1, $2, $3, $4)`,
      ...[email + project, id, project, level],
    );
  await addAlert(site, id, count);
  const viewer = new Session(site.url, email);
  assert.equal(await viewer.signIn(), null);
  const filters = [{ flag: "cut_short" }, { status: "failed" }, { min_duration_ms: 50_000 }];
  for (const [at, name] of VIEWS.entries())
    await must(viewer.send("POST", "/api/views", { project: PROJECT, name, filter: filters[at] }));

  const runs: MadeUpRun[] = [];
  for (let index = 0; index < count; index++) {
    const run = runAt(index, count);
    if (run.project in levels) runs.push(run);
  }
  return { viewer, cases: [listCases, overviewCases, projectCases].flatMap((casesOf) => casesOf({ runs, levels })) };
}
