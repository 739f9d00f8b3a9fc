// Times reads over HTTP at two sizes. The runs have index rows and no logs, so neither time includes reading snippets,
// which depends on the page alone.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { Client } from "../../e2e/support/client";
import { POSTGRES_URL, queryPostgres } from "../../e2e/support/postgres";
import { PASSWORD, Site } from "../../e2e/support/site";
import { PROJECTS, runAt } from "../support/many-runs";
import { medians, timed } from "../support/measure";
import { atMost, type Row } from "../support/row";
import { casesFor, type Case, type Levels } from "../support/scale-cases";

const SIZES = [10_000, 1_000_000];
const ROUNDS = 15;

type Dialect = "SQLite" | "PostgreSQL";

/** Filling takes minutes, so with RUNGLASS_BENCH_SCALE_DATA a folder, or a database, keeps the runs for the next time. */
async function siteFor(count: number, dialect: Dialect): Promise<Site> {
  const kept = process.env.RUNGLASS_BENCH_SCALE_DATA;
  const folder = kept && { RUNGLASS_DATA: `${kept}/${dialect}-${count}` };
  if (dialect === "SQLite" || POSTGRES_URL === undefined) return Site.create({ DATABASE_URL: undefined, ...folder });
  if (!folder) return Site.create();
  const name = `runglass_bench_${count}`;
  const found = await queryPostgres(POSTGRES_URL, "SELECT 1 FROM pg_database WHERE datname = $1", [name]);
  if (found.length === 0) await queryPostgres(POSTGRES_URL, `CREATE DATABASE ${name}`);
  return Site.create({ DATABASE_URL: new URL(name, POSTGRES_URL).href, ...folder });
}

async function fill(site: Site, count: number): Promise<void> {
  await site.ok(["token", "create", "--ingest", "default"]);
  const filler = fileURLToPath(new URL("../support/fill-runs.ts", import.meta.url));
  execFileSync(process.execPath, ["--import", "tsx", filler, String(count)], {
    env: { ...process.env, ...site.env },
    stdio: "inherit",
  });
  await site.serve();
}

async function viewerOf(site: Site, count: number, levels: Levels): Promise<{ viewer: Client; cases: Case[] }> {
  const email = `viewer-${Date.now()}@example.com`;
  await site.ok(["user", "add", email, "--password-stdin"], { stdin: PASSWORD });
  const runs = Array.from({ length: count }, (_, index) => runAt(index, count)).filter(
    ({ project }) => project in levels,
  );
  const [user] = await site.sql(`SELECT "id" FROM "User" WHERE "email" = $1`, email);
  for (const [project, level] of Object.entries(levels))
    await site.sql(
      `INSERT INTO "Grant" ("id", "userId", "projectName", "level") VALUES ($1, $2, $3, $4)`,
      email + project,
      user.id,
      project,
      level,
    );
  const viewer = new Client(site.url, await site.ok(["token", "create", "--user", email]));
  for (let warm = 0; warm < 100; warm++) await viewer.text("/api/runs");
  return { viewer, cases: casesFor(runs, levels) };
}

async function checkedTimer(viewer: Client, { path, check }: Case): Promise<() => Promise<number>> {
  check(await viewer.json(path));
  return () => timed(() => viewer.text(path));
}

async function* timeCases(sites: readonly Site[], projects: number, dialect: Dialect): AsyncGenerator<Row> {
  const levels = Object.fromEntries(
    PROJECTS.slice(0, projects).map((name, at) => [name, ["bodies", "usage", "names"][at % 3]]),
  ) as Levels;
  const sides = [];
  for (const [at, site] of sites.entries()) sides.push(await viewerOf(site, SIZES[at] as number, levels));
  for (const [at, { name }] of sides[0]?.cases.entries() ?? []) {
    const timers = [];
    for (const { viewer, cases } of sides) timers.push(await checkedTimer(viewer, cases[at] as Case));
    const [small, large = NaN] = await medians(ROUNDS, ...timers);
    const work = `${name}, at 1,000,000 runs, on ${dialect}, for ${projects} projects`;
    yield atMost(3, { work, unit: "ms", ours: large, other: ["10,000 runs", small] });
  }
}

async function* measureOn(dialect: Dialect, viewers: readonly number[]): AsyncGenerator<Row> {
  const sites: Site[] = [];
  try {
    for (const count of SIZES) {
      sites.push(await siteFor(count, dialect));
      await fill(sites.at(-1) as Site, count);
    }
    for (const projects of viewers) yield* timeCases(sites, projects, dialect);
  } finally {
    await Promise.all(sites.map((site) => site.close()));
  }
}

export function measureScale(): AsyncGenerator<Row> {
  return measureOn("SQLite", [3]);
}

export async function* measureScaleOnPostgresql(): AsyncGenerator<Row> {
  if (POSTGRES_URL === undefined) return console.error("Left out: PostgreSQL. Set RUNGLASS_TEST_POSTGRES.");
  yield* measureOn("PostgreSQL", [3, 50]);
}
