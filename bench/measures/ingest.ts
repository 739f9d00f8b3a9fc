import { ingest, startRunglass, using, type Explorer } from "../support/explorer";
import { timed, usageDuring } from "../support/measure";
import { withMlflow } from "../support/mlflow";
import { atLeast, atMost, figure, under, type Row } from "../support/row";
import { realProse } from "../support/text";
import { makeLoad, type Load } from "../support/workload";

export interface IngestFigures {
  rate: number;
  /** The rate in each tenth of the load. The first also pays for loading and compiling the code. */
  ratesByTenth: number[];
  /** Seconds for each 1,000 spans. */
  cpu: number;
  peakMib: number;
  bytesPerSpan: number;
}

function ratesByTenth(load: Load, times: readonly number[]): number[] {
  const ends = Array.from({ length: 11 }, (_, tenths) => Math.round((times.length - 1) * (tenths / 10)));
  return ends.slice(1).map((end, at) => {
    const start = ends[at] as number;
    return ((load.spans / times.length) * (end - start) * 1000) / (Number(times[end]) - Number(times[start]));
  });
}

async function measureLoad(
  explorer: Explorer,
  load: Load,
  settled?: () => Promise<void>,
  concurrency?: number,
): Promise<IngestFigures> {
  const emptyBytes = await explorer.diskBytes();
  let ms = 0;
  let times: number[] = [];
  const { cpuSeconds, peakMib } = await usageDuring(explorer.pid, async () => {
    ms = await timed(async () => (times = await ingest(explorer, load, concurrency)));
    await settled?.();
  });
  return {
    rate: (load.spans / ms) * 1000,
    ratesByTenth: ratesByTenth(load, times),
    cpu: (cpuSeconds / load.spans) * 1000,
    peakMib,
    bytesPerSpan: ((await explorer.diskBytes()) - emptyBytes) / load.spans,
  };
}

function onRunglass(load: Load, concurrency?: number): Promise<IngestFigures> {
  return using(startRunglass(), (runglass) => measureLoad(runglass, load, () => runglass.settled([load]), concurrency));
}

export async function* measureIngest(): AsyncGenerator<Row> {
  const load = makeLoad({ seed: "standard" });
  const sent = load.requests.reduce((sum, { length }) => sum + length, 0) / load.spans;
  // MLflow takes over a minute, so ours is measured on both sides of it.
  const passes = [await onRunglass(load)];
  const mlflow = await withMlflow((explorer) => measureLoad(explorer, load));
  passes.push(await onRunglass(load), await onRunglass(load));
  const ours = passes.sort((left, right) => left.rate - right.rate)[1] as IngestFigures;
  yield atLeast(10, {
    work: "Standard load, until listed and searchable",
    unit: "spans/s",
    ours: ours.rate,
    other: ["MLflow", mlflow?.rate],
  });
  yield atMost(1 / 6, {
    work: "CPU for 1,000 spans, sealing included",
    unit: "s",
    ours: ours.cpu,
    other: ["MLflow", mlflow?.cpu],
  });
  yield atMost(1 / 3, {
    work: `Disk for a span (${Math.round(sent)} bytes sent)`,
    unit: "bytes",
    ours: ours.bytesPerSpan,
    other: ["MLflow", mlflow?.bytesPerSpan],
  });
  yield under(350, "Peak memory in the standard load", ours.peakMib, "MiB");

  const tenfold = await onRunglass(makeLoad({ seed: "tenfold", traces: 10_000 }));
  yield atLeast(1, { work: "Ten times the load", unit: "spans/s", ours: tenfold.rate, other: ["standard", ours.rate] });
  const [second = NaN, last = NaN] = [tenfold.ratesByTenth[1], tenfold.ratesByTenth.at(-1)];
  yield {
    work: "The last tenth of that load",
    ours: figure(last, "spans/s"),
    against: `its second tenth: ${figure(second, "spans/s")}`,
    ratio: last / second,
  };
  yield atMost(1, {
    work: "Peak memory at ten times the load",
    unit: "MiB",
    ours: tenfold.peakMib,
    other: ["standard", ours.peakMib],
  });

  const prose = await onRunglass(makeLoad({ seed: "prose", text: realProse() }));
  yield {
    work: "Real prose: speed, and disk for a span",
    ours: `${figure(prose.rate, "spans/s")}, ${figure(prose.bytesPerSpan, "bytes")}`,
  };
  const single = await onRunglass(makeLoad({ seed: "single", traces: 150, spansPerRequest: 1 }), 1);
  yield {
    work: "One span a request: speed, and disk for a span",
    ours: `${figure(single.rate, "spans/s")}, ${figure(single.bytesPerSpan, "bytes")}`,
  };
}
