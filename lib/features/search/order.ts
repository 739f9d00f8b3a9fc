// The list's order: by the figure, where it is known and shown, then by time, id and project. Never by a rank, which
// hidden text could move.
import * as z from "zod";
import type { Rows } from "../../db/client";
import { storable } from "../../db/sql";
import { validate } from "../../errors/validate";
import { reaches, type Level } from "../../levels/level";
import { BY_SCORE } from "../../reader/filter/score";
import { SORT_LEVELS, SORTS, type OrderedRuns, type Sort } from "./query";

const SORT_COLUMNS = { time: null, duration: "durationMs", tokens: "tokens", cost: "costUsd" } as const;

export type SortColumn = (typeof SORT_COLUMNS)[Sort];

/** Where a run stands in the order. */
export type Place = [figure: number | null, listedAt: string, id: string, project: string];

/** Null where the runs have no figure to be sorted by, as far as the level shows. */
export function sortColumn(sort: string, level: Level): SortColumn {
  const known = SORTS.find((each) => each === sort);
  return known && reaches(level, SORT_LEVELS[known]) ? SORT_COLUMNS[known] : null;
}

/** The name of the score that the runs are sorted by, if the level shows scores. */
export function sortScore(sort: string, level: Level): string | null {
  return sort.startsWith(BY_SCORE) && reaches(level, "usage") ? storable(sort.slice(BY_SCORE.length)) : null;
}

export function sortPlaceOf(row: Rows.Run & { score?: number }, column: SortColumn): Place {
  return [row.score ?? (column && row[column]), row.listedAt, row.id, row.project];
}

export function comparePlaces(left: Place, right: Place, order: OrderedRuns["order"]): number {
  const unknownLast = Number(left[0] === null) - Number(right[0] === null);
  const at = left.findIndex((value, index) => value !== right[index]);
  if (unknownLast !== 0 || at === -1) return unknownLast;
  return (left[at] ?? 0) < (right[at] ?? 0) === (order === "asc") ? -1 : 1;
}

export function cursorOf(place: Place): string {
  return Buffer.from(JSON.stringify(place)).toString("base64url");
}

const text = z.string().transform(storable);
const place = z.tuple([z.number().nullable(), text, text, text]);

function decoded(cursor: string): Place | undefined {
  try {
    return place.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch {
    return undefined;
  }
}

const cursorQuery = z.object({ cursor: z.custom<Place>(Boolean, "must be the next_cursor of an earlier page") });

export function isCursor(cursor: string): boolean {
  return decoded(cursor) !== undefined;
}

export function placeAt(cursor: string): Place {
  return validate(cursorQuery, { cursor: decoded(cursor) }, "the query").cursor;
}
