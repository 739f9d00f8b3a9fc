// What a reader may hold of a stored run. The whole row goes no further than this file, `viewOf` and `breakpointOf`.
import { database, type Rows } from "../db/client";
import { problemsIn } from "../evidence/problem";
import { summaryOf } from "../index/stored-summary";
import { readingTraitsOf } from "../index/traits";
import { cutTo } from "../levels/cut";
import { reaches, type Level } from "../levels/level";
import type { ShownEvent } from "../levels/shown-event";
import type { LogHead } from "../store/log/head";
import { readExcerpt } from "../store/log/read-excerpt";
import type { PartRow } from "../store/log/read-parts";
import { breakpointOf, type Breakpoint } from "./breakpoint";
import type { LabelLevels } from "./label-levels";
import type { RunView } from "./run-view";
import { viewOf } from "./view";

/** Where a run is stored and how it stands, all of which `names` may know. */
const PLACE = [
  "key",
  "project",
  "id",
  "source",
  "parts",
  "status",
  "evidence",
  "paused",
  "thread",
  "parentRun",
  "listedAt",
  "erasedAt",
] as const;

export type RunPlace = Pick<Rows.Run, (typeof PLACE)[number]>;

export interface OpenedRun {
  level: Level;
  /** The run's facts, as the level sees them. */
  view: RunView;
  row: RunPlace;
  /** Below `bodies` their problems have no messages. */
  parts: PartRow[];
  eventCount: number;
  isSession: boolean;
  /** Where the end of the root and of the last model call stand among the events. */
  landmarks: number[];
  /** Always null below `bodies`. */
  breakpoint(): Promise<Breakpoint | null>;
  /** The events from one position up to another, already cut. No payload is read. */
  events(from?: number, to?: number): AsyncGenerator<{ position: number; event: ShownEvent }>;
}

function withoutMessages(problems: string | null): string | null {
  return problems && JSON.stringify(problemsIn(problems).map(({ code, line }) => ({ code, line, message: "" })));
}

export function cutRun(row: Rows.Run, parts: PartRow[], level: Level, labelLevels?: LabelLevels): OpenedRun {
  const isWhole = reaches(level, "bodies");
  const { eventsBefore: eventCount } = JSON.parse(row.head) as LogHead;
  const summary = summaryOf(row);
  const { root, remoteRoots, lastCall } = summary;
  return {
    level,
    view: viewOf(row, level, labelLevels),
    row: Object.fromEntries(PLACE.map((column) => [column, row[column]])) as RunPlace,
    parts: isWhole
      ? parts
      : parts.map((part) => ({
          ...part,
          problems: withoutMessages(part.problems),
          outputProblems: withoutMessages(part.outputProblems),
        })),
    eventCount,
    isSession: readingTraitsOf(row.source, summary).isSession === true,
    landmarks: [...new Set([root ?? remoteRoots.at(-1), lastCall].flatMap((step) => step?.position ?? []))],
    breakpoint: async () => (isWhole ? breakpointOf(row, summary) : null),
    async *events(from = 0, to = eventCount) {
      for await (const { event, position } of readExcerpt(await database(), row.key, from, to))
        yield { position, event: cutTo(event, level) };
    },
  };
}
