import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { get, type IncomingMessage } from "node:http";
import path from "node:path";
import { text } from "node:stream/consumers";
import { runPath } from "../../e2e/support/client";
import { event, type RunWriter } from "../../e2e/support/writer";
import { startRunglass, type Runglass } from "../support/explorer";
import { fillRun, stepAt } from "../support/long-run";
import { medians, timed, usageDuring } from "../support/measure";
import { atMost, under, type Row } from "../support/row";

const EVENTS = 100_000;
const APPENDS = 300;

async function replay({ site, engineer }: Runglass, id: string, level: string, lastN: number): Promise<void> {
  const request = get(`${site.url}${runPath(id)}/replay?level=${level}`, {
    headers: { authorization: `Bearer ${engineer.token}` },
  });
  const [response] = (await once(request, "response")) as [IncomingMessage];
  let tail = "";
  for await (const chunk of response) tail = tail.slice(-200) + (chunk as Buffer).subarray(-200).toString();
  assert.ok(tail.endsWith(`"n":${lastN}}\n`), `The replay at ${level} ended with: ${tail}`);
}

/** The run's lines and payloads, as exported, in the one file that the floor reads. */
async function writeFloorFile({ site }: Runglass, id: string): Promise<string> {
  await site.ok(["export", "default", id, "--out", site.dataDir]);
  const evidence = path.join(site.dataDir, id, "evidence");
  const records = readFileSync(`${evidence}/events.jsonl`, "utf8")
    .trimEnd()
    .split("\n")
    .flatMap((line) => {
      const { payload } = JSON.parse(line) as { payload: string | null };
      return payload === null ? [line] : [line, readFileSync(`${evidence}/payloads/${payload}`, "utf8")];
    });
  const file = path.join(site.dataDir, "floor.jsonl");
  writeFileSync(file, records.join("\n"));
  return file;
}

async function floor(file: string): Promise<number> {
  const child = spawn(process.execPath, ["bench/baselines/replay-floor.js", file]);
  child.stdout.resume();
  return Number(await text(child.stderr));
}

async function* measureReplay(runglass: Runglass, id: string): AsyncGenerator<Row> {
  const answers = Array.from({ length: EVENTS + APPENDS - 1 }, (_, index) => index + 1).filter(
    (index) => index % 5 !== 4 && index % 2 === 0,
  ).length;
  const atUsage = (): Promise<void> => replay(runglass, id, "usage", EVENTS + APPENDS + 2);
  const atBodies = (): Promise<void> => replay(runglass, id, "bodies", EVENTS + APPENDS + 2 + answers);

  // A fresh process, whose memory has not been raised already by writing the run.
  await runglass.site.stop();
  await runglass.site.serve();
  await runglass.engineer.run(id);
  const { startMib, peakMib } = await usageDuring(runglass.site.server?.child.pid as number, atBodies);
  yield under(100, "Memory that a replay of 100,000 events adds", peakMib - startMib, "MiB");

  const file = await writeFloorFile(runglass, id);
  const [least, usage = NaN, bodies = NaN] = await medians(
    3,
    () => floor(file),
    () => timed(atUsage),
    () => timed(atBodies),
  );
  yield atMost(3, {
    work: "Verified replay of 100,000 events at `usage`",
    unit: "ms",
    ours: usage,
    other: ["plain Node", least],
  });
  yield atMost(2.5, { work: "The same at `bodies`", unit: "ms", ours: bodies, other: ["plain Node", least] });
}

export async function* measureLongRun(): AsyncGenerator<Row> {
  const runglass = await startRunglass();
  try {
    const long = await fillRun(await runglass.site.writer(), EVENTS);
    const fresh = await fillRun(await runglass.site.writer(), 1);
    const append = (writer: RunWriter) => (): Promise<number> => timed(() => writer.append(stepAt(writer.sent)));
    const [toLong = NaN, toFresh] = await medians(APPENDS, append(long), append(fresh));
    yield atMost(1.5, {
      work: "Appending to a run of 100,000 events",
      unit: "ms",
      ours: toLong,
      other: ["a new run", toFresh],
    });

    await long.append(event("run_completed"));
    yield* measureReplay(runglass, long.id);
  } finally {
    await runglass.close();
  }
}
