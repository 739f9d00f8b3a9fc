import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { Client } from "../../e2e/support/client";
import { until } from "../../e2e/support/wait";
import { event, piece, RunWriter } from "../../e2e/support/writer";
import { ingest, startRunglass, using, type Explorer, type Runglass } from "../support/explorer";
import { startHelper } from "../support/helper-server";
import { medians, percentile, timed, usageDuring } from "../support/measure";
import { withMlflow } from "../support/mlflow";
import { atMost, figure, type Row } from "../support/row";
import { openFeed, watchDelays } from "../support/viewer";
import { makeLoad } from "../support/workload";

const VIEWERS = 1000;
const ENTRIES = 500;
const ENTRY_GAP_MS = 20;

/** Writes a piece every `gapMs`. Those that fall due during a request go in the next one, and count as late. */
async function writeOnTime(writer: RunWriter, gapMs: number, total: () => number): Promise<void> {
  const start = performance.now();
  for (let written = 0; written < total();) {
    await sleep(Math.max(0, start + written * gapMs - performance.now()));
    const due = Math.max(written + 1, Math.min(total(), Math.floor((performance.now() - start) / gapMs) + 1));
    await writer.append(
      ...Array.from({ length: due - written }, (_, offset) => piece("a1", String(start + (written + offset) * gapMs))),
    );
    written = due;
  }
}

/** The 99th percentile of the delay from a piece's writing to each of 1,000 viewers, who take the readers in turn. */
export async function fanOut(writer: RunWriter, readers: readonly Client[]): Promise<number> {
  const delays: number[] = [];
  const viewers = await pLimit(20).map(Array.from({ length: VIEWERS }), (_, index) =>
    watchDelays(readers[index % readers.length] as Client, writer.id, delays),
  );
  await sleep(500);
  await writeOnTime(writer, ENTRY_GAP_MS, () => ENTRIES);
  await until(() => viewers.every(({ lastN }) => lastN === ENTRIES + 1), "every viewer to have the last item");
  for (const viewer of viewers) viewer.close();
  assert.ok(
    viewers.every(({ items }) => items === ENTRIES + 1) && delays.length === VIEWERS * ENTRIES,
    "A viewer missed or repeated an item.",
  );
  return percentile(delays, 0.99);
}

export async function begunRun({ site }: Runglass): Promise<RunWriter> {
  return (await site.writer()).append(event("run_created"));
}

/** The 95th percentile of the delay to one viewer, of pieces written 50 ms apart for as long as `meanwhile` lasts. */
async function oneViewer(runglass: Runglass, meanwhile: () => Promise<unknown>): Promise<number> {
  const writer = await begunRun(runglass);
  const delays: number[] = [];
  const viewer = await watchDelays(runglass.engineer, writer.id, delays);
  let total = Infinity;
  await Promise.all([writeOnTime(writer, 50, () => total), meanwhile().finally(() => (total = 0))]);
  await until(() => viewer.lastN === writer.sent, "the last piece");
  viewer.close();
  await writer.append(event("run_completed"));
  return percentile(delays, 0.95);
}

async function oneSpanVisible(mlflow: Explorer): Promise<number | undefined> {
  let round = 0;
  const [ms] = await medians(15, () => {
    const load = makeLoad({ seed: `one ${round++}`, traces: 1, spansPerTrace: 1 });
    return timed(() => ingest(mlflow, load));
  });
  return ms;
}

/** The server's peak memory while 200 MB of text is written past some viewers who never read. */
async function peakWithStalledViewers(count: number): Promise<number> {
  return using(startRunglass(), async (runglass) => {
    const writer = await begunRun(runglass);
    const stalled = await Promise.all(Array.from({ length: count }, () => openFeed(runglass.engineer, writer.id)));
    const { peakMib } = await usageDuring(runglass.pid, async () => {
      for (let batch = 0; batch < 2000; batch++) await writer.append(piece("a1", "word ".repeat(20_000)));
    });
    for (const response of stalled) response.destroy();
    return peakMib;
  });
}

function fanOutOfRunglass(): Promise<number> {
  return using(startRunglass(), async (runglass) => fanOut(await begunRun(runglass), [runglass.engineer]));
}

function fanOutOfBroadcaster(): Promise<number> {
  const broadcaster = startHelper((port) => ({
    command: process.execPath,
    args: ["bench/baselines/broadcaster.js", String(port)],
  }));
  return using(broadcaster, ({ url }) => fanOut(new RunWriter(new Client(url)), [new Client(url)]));
}

export async function* measureLive(): AsyncGenerator<Row> {
  const [ours = NaN, bare] = await medians(3, fanOutOfRunglass, fanOutOfBroadcaster);
  yield atMost(2, {
    work: "1,000 viewers at 50 entries a second, p99",
    unit: "ms",
    ours,
    other: ["bare broadcaster", bare],
  });

  const load = makeLoad({ seed: "beside a viewer" });
  const [idle, loaded] = await using(startRunglass(), async (runglass) => {
    const delays = [
      await oneViewer(runglass, () => sleep(4000)),
      await oneViewer(runglass, () => ingest(runglass, load)),
    ] as const;
    await runglass.settled([load]);
    return delays;
  });
  yield atMost(1, {
    work: "Append to item during the standard load, p95",
    unit: "ms",
    ours: loaded,
    other: ["idle MLflow, one span", await withMlflow(oneSpanVisible)],
  });
  yield { work: "The same when idle", ours: figure(idle, "ms") };

  const [withStalled, without] = [await peakWithStalledViewers(10), await peakWithStalledViewers(0)];
  yield {
    work: "Peak memory while 200 MB is written past 10 viewers who never read",
    ours: figure(withStalled, "MiB"),
    against: `no viewers: ${figure(without, "MiB")}`,
    ratio: withStalled / without,
  };
}
