// The list's order: by the figure, where it is known and shown, then by time, id and project. Never by a rank, which
// hidden text could move.
import * as z from "zod";
import type { Rows } from "../../db/client";
import { storable } from "../../db/sql";
import { validate } from "../../errors/validate";
import { reaches, type Level } from "../../levels/level";
import { SORT_LEVELS, type OrderedRuns, type Sort } from "./query";

const SORT_COLUMNS = { time: null, duration: "durationMs", tokens: "tokens", cost: "costUsd" } as const;

export type SortColumn = (typeof SORT_COLUMNS)[Sort];

/** Where a run stands in the order. */
export type Place = [figure: number | null, listedAt: string, id: string, project: string];

/** Null where the runs have no figure to be sorted by, as far as the level shows. */
export function sortColumn(sort: Sort, level: Level): SortColumn {
  return reaches(level, SORT_LEVELS[sort]) ? SORT_COLUMNS[sort] : null;
}

export function placeOf(row: Rows.Run, column: SortColumn): Place {
  return [column && row[column], row.listedAt, row.id, row.project];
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

export function placeAt(cursor: string): Place {
  return validate(cursorQuery, { cursor: decoded(cursor) }, "the query").cursor;
}
