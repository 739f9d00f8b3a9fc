// Times the list, filters, search and overview over HTTP on SQLite, at two sizes, for a viewer of three projects in eight.
// The runs have index rows and no logs, so neither time includes reading snippets, which depends on the page alone.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { Client } from "../../e2e/support/client";
import { PASSWORD, Site } from "../../e2e/support/site";
import type { Level } from "../../lib/levels/level";
import type { Breakdown, Graph, Overview } from "../../lib/features/overview/view";
import type { RunPage } from "../../lib/reader/run-view";
import { MONTH_MS, MONTH_START, runAt, type MadeUpRun } from "../support/many-runs";
import { medians, timed } from "../support/measure";
import { atMost, type Row } from "../support/row";

const [SMALL, LARGE] = [10_000, 1_000_000];
const ROUNDS = 15;
const HOUR_MS = 3_600_000;
const LEVELS: Record<string, Level> = { "team-0": "bodies", "team-1": "usage", "team-2": "names" };

interface Case {
  name: string;
  path: string;
  check(reply: unknown): void;
}

type Figure = (run: MadeUpRun) => number | null;

const isAtBodies = (run: MadeUpRun): boolean => LEVELS[run.project] === "bodies";
const says = (start: string) => (run: MadeUpRun) =>
  isAtBodies(run) && run.bodyWords.some((word) => word.startsWith(start));
const shownCost: Figure = (run) => (LEVELS[run.project] === "names" ? null : run.cost);
const duration: Figure = (run) => (run.status === "running" ? null : run.durationMs);
const iso = (ms: number): string => new Date(ms).toISOString();

function casesFor(runs: readonly MadeUpRun[]): Case[] {
  const newestFirst = runs.toReversed();
  const list = (
    name: string,
    query: string,
    matches: (run: MadeUpRun) => boolean,
    figure: Figure = () => null,
  ): Case => ({
    name,
    path: `/api/runs?${query}`,
    check(reply) {
      const expected = newestFirst.filter(matches).sort((left, right) => (figure(right) ?? -1) - (figure(left) ?? -1));
      assert.ok(expected.length > 0, name);
      assert.deepEqual(
        (reply as RunPage).runs.map(({ id }) => id),
        expected.slice(0, 50).map(({ id }) => id),
        name,
      );
    },
  });
  const overview = (name: string, since: number, hours: number, step: string): Case => ({
    name,
    path: `/api/projects/team-1/overview?since=${iso(since)}&until=${iso(since + hours * HOUR_MS)}&step=${step}`,
    check(reply) {
      const { total, agent } = reply as Overview;
      const within = runs.filter(
        ({ project, startedAt }) => project === "team-1" && startedAt >= since && startedAt < since + hours * HOUR_MS,
      );
      const durations = within.flatMap((run) => duration(run) ?? []).sort((left, right) => left - right);
      assert.equal(total.runs, within.length);
      assert.equal(
        agent.reduce((sum, each) => sum + each.runs, 0),
        within.length,
      );
      assert.equal(total.cost_usd, within.reduce((sum, { cost }) => sum + cost, 0) / 1e9);
      assert.ok(Math.abs(Number(total.p95_ms) / Number(durations[Math.ceil(durations.length * 0.95) - 1]) - 1) <= 0.05);
    },
  });
  // As the page asks for a week in Kolkata, whose days begin on the half hour.
  const weekFrom = MONTH_START + 7 * 24 * HOUR_MS - 5.5 * HOUR_MS;
  const weekTo = weekFrom + 7 * 24 * HOUR_MS;
  const week = `since=${iso(weekFrom)}&until=${iso(weekTo)}`;
  const inWeek = runs.filter(({ startedAt }) => startedAt >= weekFrom && startedAt < weekTo);
  const ofWeek = <Reply>(name: string, path: string, counts: (reply: Reply) => { runs: number }[]): Case => ({
    name,
    path: `${path}${week}`,
    check(reply) {
      const counted = counts(reply as Reply).reduce((sum, each) => sum + each.runs, 0);
      assert.equal(counted, inWeek.length, name);
    },
  });
  const old = runs.find(isAtBodies) as MadeUpRun;
  const middle = MONTH_START + MONTH_MS / 2;
  return [
    list("List", "", () => true),
    list("List, from two weeks back", `until=${iso(middle)}`, (run) => run.startedAt < middle),
    list("Filter: failed", "status=failed", (run) => run.status === "failed"),
    list("Filter: the few that are running", "status=running", (run) => run.status === "running"),
    list(
      "Filter: agent and model",
      "agent=agent1&model=model2",
      (run) => run.agent === "agent1" && run.model === "model2",
    ),
    list("Filter: tag", "tag=tag3", (run) => isAtBodies(run) && run.tag === "tag3"),
    list("Filter: a tool of 1 run in 1,000", "tool=escalate", (run) => run.tools.includes("escalate")),
    list("Sort by cost", "sort=cost", () => true, shownCost),
    list("Sort by duration, for one model", "sort=duration&model=model1", (run) => run.model === "model1", duration),
    list("Search: a word of every run", "q=order", says("order")),
    list("Search: two words, of 1 run in 20", "q=order+refund", says("refund")),
    list("Search: a word of one run", `q=${old.bodyWords[4]}`, (run) => run === old),
    list("Search: a run's id", `q=${old.id}`, (run) => run === old),
    list("Search: a step's id", `q=${old.stepId}`, (run) => run === old),
    list("Search, sorted by cost", "q=refund&sort=cost", says("refund"), shownCost),
    list("Search: the start of 111 common words", "q=word1", says("word1")),
    list("Search: the start of 256 common words", "q=wor", says("wor")),
    list("Search: the start of a word for each ninth run", "q=a1", says("a1")),
    list("Search: the start of 500 words, each of one old run", "q=legacy", says("legacy")),
    overview("Overview: 24 hours", middle + 5 * HOUR_MS, 24, "hour"),
    overview("Overview: 30 days, five hours from UTC", MONTH_START + 5 * HOUR_MS, 30 * 24, "day"),
    ofWeek<Overview>("Overview: all projects, a week in Kolkata", "/api/overview?tz=Asia/Kolkata&", (it) => it.series),
    ofWeek<Breakdown>("Overview: by model", "/api/overview/breakdown?by=model&", (it) => it.rows),
    ofWeek<Breakdown>("Overview: by release", "/api/overview/breakdown?by=release&", (it) => it.rows),
    ofWeek<Graph>("Overview: the graph", "/api/overview/graph?", (it) => it.nodes.filter(({ kind }) => kind === "run")),
  ];
}

async function checkedTimer(viewer: Client, { path, check }: Case): Promise<() => Promise<number>> {
  check(await viewer.json(path));
  return () => timed(() => viewer.text(path));
}

/** Filling takes minutes, so RUNGLASS_BENCH_SCALE_DATA can name a folder that keeps the runs for the next time. */
function siteFor(count: number): Promise<Site> {
  const kept = process.env.RUNGLASS_BENCH_SCALE_DATA;
  return Site.create({ DATABASE_URL: undefined, ...(kept && { RUNGLASS_DATA: `${kept}/${count}` }) });
}

async function prepare(site: Site, count: number): Promise<{ viewer: Client; cases: Case[] }> {
  const filler = fileURLToPath(new URL("../support/fill-runs.ts", import.meta.url));
  execFileSync(process.execPath, ["--import", "tsx", filler, String(count)], {
    env: { ...process.env, ...site.env },
    stdio: "inherit",
  });
  const email = `viewer-${Date.now()}@example.com`;
  await site.ok(["user", "add", email, "--password-stdin"], { stdin: PASSWORD });
  for (const [project, level] of Object.entries(LEVELS)) await site.ok(["grant", email, project, level]);
  const viewer = new Client(site.url, await site.ok(["token", "create", "--user", email]));
  const visible: MadeUpRun[] = [];
  for (let index = 0; index < count; index++) {
    const run = runAt(index, count);
    if (run.project in LEVELS) visible.push(run);
  }
  await site.serve();
  return { viewer, cases: casesFor(visible) };
}

async function timeCases(): Promise<{ name: string; smallMs: number; largeMs: number }[]> {
  const sites = [await siteFor(SMALL), await siteFor(LARGE)] as const;
  try {
    const large = await prepare(sites[1], LARGE);
    const small = await prepare(sites[0], SMALL);
    for (const { viewer } of [small, large]) for (let warm = 0; warm < 100; warm++) await viewer.text("/api/runs");
    const results = [];
    for (const [at, each] of small.cases.entries()) {
      const [smallMs = NaN, largeMs = NaN] = await medians(
        ROUNDS,
        await checkedTimer(small.viewer, each),
        await checkedTimer(large.viewer, large.cases[at] as Case),
      );
      results.push({ name: each.name, smallMs, largeMs });
    }
    return results;
  } finally {
    await Promise.all(sites.map((site) => site.close()));
  }
}

export async function* measureScale(): AsyncGenerator<Row> {
  for (const { name, smallMs, largeMs } of await timeCases())
    yield atMost(3, { work: `${name}, at 1,000,000 runs`, unit: "ms", ours: largeMs, other: ["10,000 runs", smallMs] });
}
