// The conditions of a search that tables other than Run answer.
import { empty, join, sql, type Sql } from "../../db/sql";
import { labelValue, type StoredKind } from "../labels";
import { stepIdCandidates } from "./documents";
import type { KeyRange, Term } from "./term";

export function labelTerm(kinds: readonly StoredKind[], values: readonly string[], projects: readonly string[]): Term {
  const labels = sql`"Label" WHERE "kind" IN (${join(kinds)}) AND "value" IN (${join(values.map(labelValue))})`;
  return {
    keys: (range) =>
      sql`SELECT "runKey" FROM ${labels} AND "project" IN (${join(projects)}) ${range ? sql`AND "runKey" BETWEEN ${range[0]} AND ${range[1]}` : empty}`,
    holds: sql`EXISTS (SELECT 1 FROM ${labels} AND "runKey" = "Run"."key")`,
    checksUpTo: Infinity,
  };
}

/** The runs that have one of the ids as their own or as a step's. Every level shows these. */
export function idTerm(ids: readonly string[], projects: readonly string[]): Term {
  // Not EXISTS, which PostgreSQL may turn into a join that reads every step.
  const hasStep = (runKey: Sql): Sql =>
    sql`(SELECT 1 FROM "Step" WHERE "Step"."runKey" = ${runKey} AND "Step"."id" IN (${join(ids)}) LIMIT 1) IS NOT NULL`;
  const withStep = (id: string, range?: KeyRange): Sql =>
    sql`SELECT "runKey" FROM (${stepIdCandidates(id, projects).keys(range)}) AS "candidate" WHERE ${hasStep(sql`"candidate"."runKey"`)}`;
  const withId = sql`SELECT "key" AS "runKey" FROM "Run" WHERE "project" IN (${join(projects)}) AND "id" IN (${join(ids)})`;
  return {
    keys: (range) => join([withId, ...ids.map((id) => withStep(id, range))], " UNION ALL "),
    holds: sql`("Run"."id" IN (${join(ids)}) OR ${hasStep(sql`"Run"."key"`)})`,
    checksUpTo: Infinity,
  };
}

/** The runs of some threads. */
export function threadTerm(hashes: readonly string[], projects: readonly string[]): Term {
  const isInThread = sql`"Run"."thread" IN (${join(hashes)})`;
  return {
    keys: () => sql`SELECT "key" AS "runKey" FROM "Run" WHERE ${isInThread} AND "project" IN (${join(projects)})`,
    holds: isInThread,
    checksUpTo: Infinity,
  };
}

/** The runs that meet a condition on one indexed column. */
export function columnTerm(condition: Sql, projects: readonly string[]): Term {
  return {
    keys: () => sql`SELECT "key" AS "runKey" FROM "Run" WHERE "project" IN (${join(projects)}) AND ${condition}`,
    // In an OR, so that no planner leaves the index of the order for this column's.
    holds: sql`(FALSE OR ${condition})`,
    checksUpTo: Infinity,
    isOnRow: true,
  };
}
