// The runs that have some score, or someone's star.
import { empty, join, sql, storable, type Sql } from "../../db/sql";
import type { Term } from "../../index/words/term";
import { reaches, type Level } from "../../levels/level";
import { scoreConditionOf } from "./score";

const OPERATORS = { "=": sql`=`, "<": sql`<`, "<=": sql`<=`, ">": sql`>`, ">=": sql`>=` };

/** Both tables name a run by its project and id. */
function termOf(table: Sql, condition: Sql, projects: readonly string[]): Term {
  const isOfRun = (run: Sql): Sql => sql`${run}."project" = ${table}."project" AND ${run}."id" = ${table}."runId"`;
  return {
    keys: () => sql`SELECT "marked"."key" AS "runKey" FROM ${table} CROSS JOIN "Run" AS "marked"
      WHERE ${table}."project" IN (${join(projects)}) AND ${condition} AND ${isOfRun(sql`"marked"`)}`,
    holds: sql`EXISTS (SELECT 1 FROM ${table} WHERE ${isOfRun(sql`"Run"`)} AND ${condition})`,
    checksUpTo: Infinity,
    isOnRow: true,
  };
}

function conditionOf(text: string, level: Level): Sql {
  const { name, operator, number, label } = scoreConditionOf(text);
  const ways = [
    ...(operator && number !== null ? [sql`"number" ${OPERATORS[operator]} CAST(${number} AS DOUBLE PRECISION)`] : []),
    ...(operator === "=" && reaches(level, "bodies") ? [sql`"label" = ${storable(label)}`] : []),
  ];
  return sql`("name" = ${storable(name)} ${operator ? sql`AND (${join([sql`FALSE`, ...ways], " OR ")})` : empty})`;
}

/** Any of a run's scores counts, a step's too. */
export function scoreTerm(conditions: readonly string[], level: Level, projects: readonly string[]): Term {
  const each = conditions.map((text) => conditionOf(text, level));
  return termOf(sql`"Score"`, sql`(${join(each, " OR ")})`, projects);
}

export function starTerm(userId: string, projects: readonly string[]): Term {
  return termOf(sql`"Star"`, sql`"userId" = ${userId}`, projects);
}
