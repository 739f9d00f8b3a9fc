import type { Rows } from "../../db/client";
import { sql, type Sql } from "../../db/sql";
import type { Level } from "../../levels/level";
import type { Counts } from "../../store/log/head";

export type StreamFormat = "ndjson" | "sse";

/** All that decides the bytes of a stream, apart from the log itself. */
export interface FeedView {
  route: "feed" | "replay";
  level: Level;
  omitPayloads: boolean;
  /** A payload that resends earlier ones is given as a list of the values that it adds. */
  onlyNew?: boolean;
  format: StreamFormat;
  /** Credentials are masked on the way out, as they are for a link. */
  masked: boolean;
}

export type PartCounts = Counts & Pick<Rows.Part, "number" | "events" | "feedItems" | "replayItems">;

/** How many items come before a chunk or a part. Below bodies they are the events, and a `done` for each earlier part. */
export function itemsBefore({ route, level }: FeedView, counts: Counts, part: number): number {
  if (level !== "bodies") return counts.eventsBefore + part - 1;
  return route === "feed" ? counts.feedBefore : counts.replayBefore;
}

/** The same, as an expression over the "Chunk" table. */
export function itemsBeforeSql({ route, level }: FeedView): Sql {
  if (level !== "bodies") return sql`"eventsBefore" + "part" - 1`;
  return route === "feed" ? sql`"feedBefore"` : sql`"replayBefore"`;
}

/** The `n` of a closed part's `done`. */
export function doneNumber(view: FeedView, part: PartCounts): number {
  const items = view.level !== "bodies" ? part.events : view.route === "feed" ? part.feedItems : part.replayItems;
  return itemsBefore(view, part, part.number) + items + 1;
}
