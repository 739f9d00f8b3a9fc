// The conditions of a search that tables other than Run answer.
import { empty, join, sql, storable, type Sql } from "../../db/sql";
import { labelValue, type StoredKind } from "../labels";
import { stepIdCandidates } from "./documents";

export type KeyRange = [low: number, high: number];

/** A set of runs, which a query can either list or ask about run by run. */
export interface Term {
  /** Selects the runs' keys as `runKey`, perhaps with repeats. It may leave out those outside the range. */
  keys(range?: KeyRange): Sql;
  /** A condition on a row of "Run". */
  holds: Sql;
  /** For more runs than this, listing a large set is quicker than asking about each. */
  checksUpTo: number;
  /** Any query about it can take long. */
  isSlow?: boolean;
  /** Every query about it reads all of its runs, so it is asked about as seldom as possible. */
  isReadWhole?: boolean;
}

export function labelTerm(kinds: readonly StoredKind[], value: string, projects: readonly string[]): Term {
  const labels = sql`"Label" WHERE "kind" IN (${join(kinds)}) AND "value" = ${labelValue(value)}`;
  return {
    keys: (range) =>
      sql`SELECT "runKey" FROM ${labels} AND "project" IN (${join(projects)}) ${range ? sql`AND "runKey" BETWEEN ${range[0]} AND ${range[1]}` : empty}`,
    holds: sql`EXISTS (SELECT 1 FROM ${labels} AND "runKey" = "Run"."key")`,
    checksUpTo: Infinity,
  };
}

/** What a search may stand for if it is an id from a log: with or without quotes, a part's number, 0x or capitals. */
export function idsIn(q: string): string[] {
  const bare = /^[\s"'`([]*([^\s"'`]{1,200}?)(?:~\d+)?[\s"'`)\],;]*$/.exec(q)?.[1];
  if (bare === undefined) return [];
  const isHex = /^(0x)?[\da-f-]{16,}$/i.test(bare);
  return [...new Set([storable(bare), ...(isHex ? [bare.toLowerCase().replace(/^0x/, "")] : [])])];
}

/** The runs that have one of the ids as their own or as a step's. Every level shows these. */
export function idTerm(ids: readonly string[], projects: readonly string[]): Term {
  const hasStep = (runKey: Sql): Sql =>
    sql`EXISTS (SELECT 1 FROM "Step" WHERE "Step"."runKey" = ${runKey} AND "Step"."id" IN (${join(ids)}))`;
  const withStep = (id: string, range?: KeyRange): Sql =>
    sql`SELECT "runKey" FROM (${stepIdCandidates(id, projects).keys(range)}) AS "candidate" WHERE ${hasStep(sql`"candidate"."runKey"`)}`;
  const withId = sql`SELECT "key" AS "runKey" FROM "Run" WHERE "project" IN (${join(projects)}) AND "id" IN (${join(ids)})`;
  return {
    keys: (range) => join([withId, ...ids.map((id) => withStep(id, range))], " UNION ALL "),
    holds: sql`("Run"."id" IN (${join(ids)}) OR ${hasStep(sql`"Run"."key"`)})`,
    checksUpTo: Infinity,
  };
}
