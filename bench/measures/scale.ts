// Times reads over HTTP at two sizes. The runs have index rows and no logs, so neither time includes reading snippets
// or a thread's words, which depends on the page alone.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { itemsIn, type Client } from "../../e2e/support/client";
import { POSTGRES_URL } from "../../e2e/support/postgres";
import type { Site } from "../../e2e/support/site";
import { event } from "../../e2e/support/writer";
import { medians, percentile, timed } from "../support/measure";
import { atMost, figure, under, type Row } from "../support/row";
import type { Case } from "../support/scale-cases/case";
import { timeFirstViews } from "../support/scale-cases/first-views";
import { fill, siteFor, viewerOf, type Dialect } from "../support/scale-site";

const SIZES = [10_000, 1_000_000] as const;
const VIEWERS = [3, 50];
const ROUNDS = 7;
const WARM_UP = 30;
const WAIT_LIMIT_MS = 100;
const PROBE_GAP_MS = 20;

type Probes = Record<string, () => Promise<unknown>>;
type Waits = Record<string, number[]>;

async function checkedTimer(viewer: Client, { path, check }: Case): Promise<() => Promise<number>> {
  check(await viewer.text(path));
  return () => timed(() => viewer.text(path));
}

/** What other people do meanwhile. */
async function probesOf(site: Site): Promise<Probes> {
  const [other, writer] = [await site.member("names", { project: "team-2" }), await site.writer()];
  await writer.append(event("run_created"));
  const probes: Probes = {
    "`/api/health`": () => site.anonymous.text("/api/health"),
    "another's list": () => other.text("/api/runs"),
    "an append": () => writer.append(event("note")),
  };
  for (let warm = 0; warm < WARM_UP; warm++) for (const probe of Object.values(probes)) await probe();
  return probes;
}

/** Follows a scan as a page does. `silence` is the longest time that it went without telling its progress. */
async function follow(viewer: Client, { name, path }: Case): Promise<{ result: string; silence: number }> {
  const times = [performance.now()];
  const { body } = await viewer.fetch(path, { headers: { accept: "application/x-ndjson" } });
  let text = "";
  for await (const piece of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    text += piece;
    times.push(performance.now());
  }
  const lines = itemsIn(text);
  assert.ok(lines[0]?.progress && lines.at(-1)?.result, `${name} tells its progress, and then its result`);
  const silence = Math.max(...times.slice(1).map((time, at) => time - (times[at] as number)));
  return { result: JSON.stringify(lines.at(-1)?.result), silence };
}

/** Adds how long each probe took, again and again, while the work went on. */
async function probeDuring(probes: Probes, waits: Waits, work: () => Promise<unknown>): Promise<number> {
  let isDone = false;
  const probing = Object.entries(probes).map(async ([name, probe]) => {
    for (; !isDone; await sleep(PROBE_GAP_MS)) (waits[name] ??= []).push(await timed(probe));
  });
  const ms = await timed(work).finally(() => (isDone = true));
  await Promise.all(probing);
  return ms;
}

/** The scans' rows, and then how long others waited during any of them, and during a rest of half that time after each. */
async function* timeScans(site: Site, viewer: Client, scans: readonly Case[], where: string): AsyncGenerator<Row> {
  const [probes, during, atRest] = [await probesOf(site), {} as Waits, {} as Waits];
  for (const scan of scans) {
    let followed = { result: "", silence: 0 };
    const ms = await probeDuring(probes, during, async () => (followed = await follow(viewer, scan)));
    await probeDuring(probes, atRest, () => sleep(ms / 2));
    scan.check(followed.result);
    yield {
      work: `${scan.name}: in all, and longest without progress, ${where}`,
      ours: `${figure(ms, "ms")}, ${figure(followed.silence, "ms")}`,
    };
  }
  const usual = (times: number[]): string => `median ${figure(percentile(times, 0.5), "ms")}`;
  for (const [name, times] of Object.entries(during)) {
    const rested = atRest[name] ?? [];
    const work = `Longest wait for ${name} during those scans (${usual(times)}), ${where}`;
    const against = `no scan: ${figure(percentile(rested, 1), "ms")} (${usual(rested)})`;
    yield { ...under(WAIT_LIMIT_MS, work, percentile(times, 1), "ms"), against };
  }
}

async function* timeCases(sites: readonly Site[], projects: number, dialect: Dialect): AsyncGenerator<Row> {
  const where = `at 1,000,000 runs, on ${dialect}, for ${projects} projects`;
  const [small, large] = [
    await viewerOf(sites[0] as Site, SIZES[0], projects),
    await viewerOf(sites[1] as Site, SIZES[1], projects),
  ];
  for (let warm = 0; warm < WARM_UP; warm++) for (const { viewer } of [small, large]) await viewer.text("/api/runs");
  for (const [at, { name, isScan }] of large.cases.entries()) {
    if (isScan) continue;
    const timers = [];
    for (const { viewer, cases } of [small, large]) timers.push(await checkedTimer(viewer, cases[at] as Case));
    const [other, ours = NaN] = await medians(ROUNDS, ...timers);
    yield atMost(3, { work: `${name}, ${where}`, unit: "ms", ours, other: ["10,000 runs", other] });
  }
  yield* await timeFirstViews([small.viewer, large.viewer], where);
  yield* timeScans(
    sites[1] as Site,
    large.viewer,
    large.cases.filter(({ isScan }) => isScan),
    where,
  );
}

async function* measureOn(dialect: Dialect): AsyncGenerator<Row> {
  const sites: Site[] = [];
  try {
    for (const count of SIZES) {
      const site = await siteFor(count, dialect);
      sites.push(site);
      await fill(site, count);
    }
    for (const site of sites) await site.serve();
    for (const projects of VIEWERS) yield* timeCases(sites, projects, dialect);
  } finally {
    await Promise.all(sites.map((site) => site.close()));
  }
}

export function measureScale(): AsyncGenerator<Row> {
  return measureOn("SQLite");
}

export async function* measureScaleOnPostgresql(): AsyncGenerator<Row> {
  if (POSTGRES_URL === undefined) return console.error("Left out: PostgreSQL. Set RUNGLASS_TEST_POSTGRES.");
  yield* measureOn("PostgreSQL");
}
