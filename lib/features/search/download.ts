import * as z from "zod";
import { writeNoted } from "../../access/audit-log";
import type { Viewer } from "../../access/viewer";
import { LEVELS, reaches, type Level } from "../../levels/level";
import { listRuns } from "./list";
import type { Scan } from "../../reader/scan";
import { hiddenFiltersIn } from "../../reader/filter/hidden";
import type { ListedRun, RunPage, RunView } from "../../reader/run-view";
import { csvOf } from "../../site/csv";
import { recordLineOf } from "./record";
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

const LATER_COLUMNS: [keyof ListedRun, Level][] = [
  ["flags", "names"],
  ["problem", "names"],
  ["failed_step", "names"],
  ["error_class", "names"],
  ["thread", "names"],
  ["scores", "usage"],
  ["thread_id", "bodies"],
  ["user", "bodies"],
  ["release", "bodies"],
  ["environment", "bodies"],
  ["tags", "bodies"],
  ["unreported", "usage"],
];

function columnsAt(level: Level, open: readonly string[]): string[] {
  const shown = LEVELS.flatMap((each) => (reaches(level, each) ? COLUMNS[each] : []));
  return [
    ...shown,
    ...LATER_COLUMNS.flatMap(([column, needs]) => (reaches(level, needs) || open.includes(column) ? column : [])),
  ];
}

function csvRowOf({ scores, tags, ...run }: ListedRun): object {
  const said = scores?.map(({ name, mean, label }) => `${name}=${mean ?? label ?? ""}`);
  return { ...run, tags: tags?.join(", "), scores: said?.join(", ") };
}

/** Every run of a list, as text. A refusal comes before the first piece, and access is read again for each. */
export async function downloadRuns(
  viewer: Viewer,
  query: z.infer<typeof downloadQuery>,
  newScan: () => Scan,
): Promise<AsyncGenerator<Uint8Array>> {
  const scope = await scopeOf(viewer, query);
  const level = highestIn(scope.values()) ?? "names";
  const sampled: string[] = [];
  for (const project of scope.keys()) if (await countsSamples(project)) sampled.push(project);
  const read = (cursor?: string): Promise<RunPage> =>
    listRuns(viewer, { ...query, limit: PAGE_RUNS, cursor }, { download: true, sampled, scan: newScan() });
  const first = await read();
  const hidden = await hiddenFiltersIn(scope);
  const open = ["user", "release", "environment", "tag"].filter((label) => !hidden[label]?.isEverywhere);
  const columns = columnsAt(
    level,
    open.map((label) => (label === "tag" ? "tags" : label)),
  );
  return (async function* () {
    for (let page = first; ; page = await read(page.next_cursor)) {
      if (query.format === "csv") yield Buffer.from(csvOf(page.runs.map(csvRowOf), columns, page === first));
      else for (const run of page.runs) yield Buffer.from(await recordLineOf(viewer, run));
      if (page.next_cursor === null) return;
      // So that the runs it has shown go on the record a page at a time, and do not pile up in memory.
      await writeNoted().catch(() => {});
      await new Promise(setImmediate);
    }
  })();
}
