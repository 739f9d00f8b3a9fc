// The time that each Python tracer adds to a graph of 200 steps, both sending to one local site.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { RunPage } from "../../lib/reader/run-view";
import { startRunglass, using, type Runglass } from "../support/explorer";
import { atMost, type Row } from "../support/row";

const PYTHON = process.env.RUNGLASS_TEST_PYTHON;

async function compare(python: string, state: string, { site, engineer }: Runglass): Promise<Row> {
  const settings = { PYTHONPATH: "sdk/python/src", RUNGLASS_URL: site.url, RUNGLASS_KEY: (await site.ingest()).token };
  const env = settings as unknown as NodeJS.ProcessEnv;
  const { stdout } = await promisify(execFile)(python, ["bench/measures/tracer_python.py", state], { env });
  const { runs } = (await engineer.json("/api/runs")) as RunPage;
  assert.equal(runs.filter(({ status, steps }) => status === "completed" && steps > 200).length, 12);

  const [bare = NaN, ours = NaN, theirs = NaN] = JSON.parse(stdout) as number[];
  const work = `Python tracer, ${state} state: time added to the graph (untraced: ${Math.round(bare)} ms)`;
  return atMost(1, { work, unit: "ms", ours: ours - bare, other: ["LangSmith", theirs - bare] });
}

export async function* measurePythonTracer(): AsyncGenerator<Row> {
  if (PYTHON === undefined) return console.error("Left out: the Python tracer. Set RUNGLASS_TEST_PYTHON.");
  for (const state of ["small", "growing"])
    yield await using(startRunglass(), (runglass) => compare(PYTHON, state, runglass));
}
