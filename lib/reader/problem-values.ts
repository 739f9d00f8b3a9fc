// Whom and what a problem has hit: from its stored counts, or for a part of its life from its runs. The caller sees to the level.
import { database, type Rows } from "../db/client";
import { queryAside } from "../db/query-aside";
import { identifier, query, sql, type Sql } from "../db/sql";
import { runsOf, type Period } from "./scan";

const RUNS_IN_PLACE = 1000;

/** With a period, `runs` is of that period. */
export type CountedProblem = Rows.Problem & { period?: Period };

/** Its failed runs, for a FROM. */
export function occurrencesOf({ project, id, period = {} }: CountedProblem): Sql {
  return sql`"Occurrence" WHERE "problem" = ${id} AND ${runsOf(project, period)}`;
}

function isWhole({ firstAt, lastAt, period: { since, until } = {} }: CountedProblem): boolean {
  return (since === undefined || since <= firstAt) && (until === undefined || lastAt < until);
}

async function addUp<Row>({ runs }: CountedProblem, statement: Sql): Promise<Row[]> {
  return runs > RUNS_IN_PLACE ? queryAside(statement) : query(await database(), statement);
}

/** The commonest first. */
export async function valuesOfProblem(
  problem: CountedProblem,
  kind: "variant" | "release" | "user",
  limit: number,
): Promise<{ value: string; runs: number }[]> {
  const order = sql`ORDER BY "runs" DESC, "value" DESC LIMIT ${limit}`;
  if (isWhole(problem)) {
    return query(
      await database(),
      sql`SELECT "value", "runs" FROM "ProblemValue"
          WHERE "project" = ${problem.project} AND "problem" = ${problem.id} AND "kind" = ${kind} ${order}`,
    );
  }
  const column = identifier(kind);
  const rows = await addUp<{ value: string; runs: number | bigint }>(
    problem,
    sql`SELECT ${column} AS "value", count(*) AS "runs" FROM ${occurrencesOf(problem)}
        GROUP BY ${column} HAVING ${column} IS NOT NULL ${order}`,
  );
  return rows.map(({ value, runs }) => ({ value, runs: Number(runs) }));
}

export async function userCountOf(problem: CountedProblem): Promise<number> {
  if (isWhole(problem)) return problem.users;
  const statement = sql`SELECT count(DISTINCT "user") AS "users" FROM ${occurrencesOf(problem)}`;
  const [row] = await addUp<{ users: number | bigint }>(problem, statement);
  return Number(row?.users);
}
