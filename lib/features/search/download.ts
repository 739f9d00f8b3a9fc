import { stringify } from "csv-stringify/sync";
import * as z from "zod";
import { writeNoted } from "../../access/audit-log";
import type { Viewer } from "../../access/viewer";
import { LEVELS, reaches, type Level } from "../../levels/level";
import { listRuns } from "./list";
import type { RunPage, RunView } from "../../reader/run-view";
import { orderedRuns } from "./query";
import { countsSamples } from "../../reader/samples";
import { highestIn, scopeOf } from "../../reader/scope";

const PAGE_RUNS = 500;

export const downloadQuery = orderedRuns.extend({ format: z.enum(["csv", "jsonl"]).default("csv") });

const COLUMNS: Record<Level, (keyof RunView)[]> = {
  names: [
    "project",
    "id",
    "level",
    "status",
    "evidence",
    "source",
    "surface",
    "agent",
    "models",
    "tools",
    "steps",
    "started_at",
    "ended_at",
  ],
  usage: ["input_tokens", "output_tokens", "cache_read_tokens", "cost_usd", "cost_is_partial"],
  bodies: ["title", "error"],
};

function csvOf(runs: readonly RunView[], level: Level, isFirst: boolean): string {
  return stringify([...runs], {
    columns: LEVELS.flatMap((each) => (reaches(level, each) ? COLUMNS[each] : [])),
    header: isFirst,
    // Without the mark, Excel reads UTF-8 as a local code page.
    bom: isFirst,
    record_delimiter: "windows",
    // Where the list separator is a semicolon or a tab, an unquoted one would begin a new cell.
    quoted_match: /[;\t\r\n]/,
    escape_formulas: true,
    cast: { boolean: String, object: (names) => Object.values(names).join(" ") },
  });
}

/** Every run of a list, as text. A refusal comes before the first piece, and access is read again for each. */
export async function downloadRuns(
  viewer: Viewer,
  query: z.infer<typeof downloadQuery>,
): Promise<AsyncGenerator<Uint8Array>> {
  const scope = await scopeOf(viewer, query);
  const level = highestIn(scope.values()) ?? "names";
  const sampled: string[] = [];
  for (const project of scope.keys()) if (await countsSamples(project)) sampled.push(project);
  const read = (cursor?: string): Promise<RunPage> =>
    listRuns(viewer, { ...query, limit: PAGE_RUNS, cursor }, { download: true, sampled });
  const first = await read();
  return (async function* () {
    for (let page = first; ; page = await read(page.next_cursor)) {
      yield Buffer.from(
        query.format === "csv"
          ? csvOf(page.runs, level, page === first)
          : page.runs.map((run) => `${JSON.stringify(run)}\n`).join(""),
      );
      if (page.next_cursor === null) return;
      // So that the runs it has shown go on the record a page at a time, and do not pile up in memory.
      await writeNoted().catch(() => {});
      await new Promise(setImmediate);
    }
  })();
}
