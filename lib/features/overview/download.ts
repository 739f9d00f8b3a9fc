import * as z from "zod";
import type { Viewer } from "../../access/viewer";
import { inBatches } from "../../db/sql";
import { Refusal } from "../../errors/refusal";
import { validate } from "../../errors/validate";
import { reaches, type Level } from "../../levels/level";
import type { Scan } from "../../reader/scan";
import { csvOf } from "../../site/csv";
import { shownRow, wholeBreakdown } from "./breakdown";
import { getGraph } from "./graph";
import { getOverview } from "./overview";
import { localTime } from "../../reader/time-zone";
import { breakdownQuery, overviewQuery } from "./view";

const ROWS_AT_ONCE = 1000;

const OF_RUNS = ["runs", "failed", "p50_ms", "p95_ms"];
const OF_CALLS = ["runs", "calls", "failed_calls", "call_p50_ms", "call_p95_ms"];
const COST = ["cost_usd", "cost_is_partial", "cost_may_be_high"];
const SPEND = ["input_tokens", "output_tokens", ...COST];

export const tableQuery = overviewQuery.omit({ name: true }).extend({
  by: z.string().max(300).describe("As for a breakdown, or time, or node for the graph's nodes."),
  sort: breakdownQuery.shape.sort,
});

interface Table {
  level: Level;
  isBehind: true | undefined;
  columns: string[];
  atUsage: string[];
  pieces: Iterable<object[]>;
}

async function tableOf(viewer: Viewer, { by, ...asked }: z.infer<typeof tableQuery>, scan: Scan): Promise<Table> {
  if (by === "time") {
    const { level, is_behind: isBehind, series } = await getOverview(viewer, asked, scan);
    const local = (time: string): string => localTime(time, asked.zone);
    const rows = series.map((point) => ({ ...point, since: local(point.since), until: local(point.until) }));
    return { level, isBehind, columns: ["since", "until", ...OF_RUNS], atUsage: SPEND, pieces: [rows] };
  }
  if (by === "node") {
    const { level, is_behind: isBehind, nodes } = await getGraph(viewer, asked, scan);
    const rows = nodes.map((node) => ({ ...node, within: node.within.map((name) => name ?? "?").join(" > ") }));
    return { level, isBehind, columns: ["kind", "name", "within", "id", ...OF_CALLS], atUsage: COST, pieces: [rows] };
  }
  validate(breakdownQuery.pick({ by: true }), { by }, "the query");
  const { level, caveats, rows } = await wholeBreakdown(viewer, { ...asked, by }, scan);
  const pieces = (function* () {
    for (const batch of inBatches(rows, ROWS_AT_ONCE)) yield batch.map((row) => shownRow(row, by, level));
  })();
  const columns = ["name", ...(by === "model" || by === "tool" ? OF_CALLS : OF_RUNS)];
  // A tool spends nothing itself, and the spend of its runs would add up to more than was spent.
  return { level, isBehind: caveats.is_behind, columns, atUsage: by === "tool" ? [] : SPEND, pieces };
}

/** One of the overview's tables as CSV, with all of its rows. */
export async function downloadTable(
  viewer: Viewer,
  asked: z.infer<typeof tableQuery>,
  scan: Scan,
): Promise<AsyncGenerator<Uint8Array>> {
  const { level, isBehind, columns, atUsage, pieces } = await tableOf(viewer, asked, scan);
  // A file cannot say that it is behind.
  if (isBehind)
    throw new Refusal(
      503,
      "disk_full",
      "The server's disk is full, so the table would leave out the latest runs. An admin can delete runs on the Storage page.",
    );
  const shown = reaches(level, "usage") ? [...columns, ...atUsage] : columns;
  return (async function* () {
    yield Buffer.from(csvOf([], shown, true));
    for (const rows of pieces) yield Buffer.from(csvOf(rows, shown, false));
  })();
}
