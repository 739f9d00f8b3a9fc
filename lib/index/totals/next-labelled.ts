// The totals know in which hours a release or an environment has runs, so a list need not look through the others.
import { dialect, type Rows } from "../../db/client";
import { queryAside } from "../../db/query-aside";
import { join, sql, type Sql } from "../../db/sql";
import { earlierOf, laterOf, logTime } from "../../outline/log-time";
import { labelValue } from "../labels";
import { QUARTER_MS } from "../quarter";
import { countedContribution, type COUNTED_LABELS } from "./contribution";
import { kindOf, NO_NAME } from "./kinds";

/** In quarters. */
const [DAY, HOUR] = [96, 4];
/** Each of these has to be read. */
const MAX_UNCOUNTED = 1000;

export interface Labelled {
  kind: (typeof COUNTED_LABELS)[number];
  values: readonly string[];
  projects: readonly string[];
}

type Count = number | bigint | null;

/** The first three are alike in every row, and the rest are of one run that waits to be counted, if any does. */
interface Row extends Pick<Rows.Run, "counted"> {
  hour: Count;
  labelled: Count;
  totalled: Count;
  listedAt: string | null;
  labels: Count;
}

function kindsOfLabel({ kind }: Labelled): string[] {
  return (["own", "sample", "other"] as const).map((runClass) => kindOf(kind, runClass));
}

/** One statement, so that no run is counted between two of its parts. */
function statementFor(label: Labelled, hour: number, isAscending: boolean): Sql {
  const inProjects = sql`"project" IN (${join(label.projects)})`;
  const named = sql`${inProjects} AND "value" IN (${join(label.values)})`;
  const totals = (quarters: number): Sql =>
    sql`"Total" WHERE ${named} AND "quarters" = ${quarters} AND "kind" IN (${join(kindsOfLabel(label))})`;
  const [onwards, direction, nearest] = isAscending ? [sql`>=`, sql`ASC`, sql`min`] : [sql`<=`, sql`DESC`, sql`max`];
  const runs = dialect() === "sqlite" ? sql`"figures" ->> '$[0][0]'` : sql`CAST("figures" AS JSON) #>> '{0,0}'`;
  // Two days, since the first may have its runs only in the hours that lie behind.
  return sql`WITH "days" AS MATERIALIZED (SELECT "start" AS "day", sum(CAST(${runs} AS INTEGER)) AS "runs" FROM ${totals(DAY)} GROUP BY 1),
    "next" AS MATERIALIZED (
      SELECT ${nearest}((SELECT ${nearest}("start" + 0) FROM ${totals(HOUR)}
        AND "start" >= "day" AND "start" < "day" + ${DAY} AND "start" + 0 ${onwards} ${hour})) AS "hour"
      FROM (SELECT "day" FROM "days" WHERE "day" ${onwards} ${Math.floor(hour / DAY) * DAY} ORDER BY "day" ${direction} LIMIT 2) AS "near"),
    "sums" AS MATERIALIZED (
      SELECT "hour", (SELECT CAST(sum("runs") AS BIGINT) FROM "days") AS "totalled",
        CASE WHEN "hour" IS NULL OR "hour" <> ${hour} THEN (SELECT count(*) FROM "Label" WHERE ${named} AND "kind" = ${label.kind}) END AS "labelled"
      FROM "next")
    SELECT * FROM "sums" LEFT JOIN (
      SELECT "listedAt", "counted", (SELECT count(*) FROM "Label"
        WHERE "runKey" = "Run"."key" AND "kind" = ${label.kind} AND "value" IN (${join(label.values)})) AS "labels"
      FROM "Run" WHERE "isCounted" = FALSE AND ${inProjects} LIMIT ${MAX_UNCOUNTED}) AS "uncounted" ON TRUE`;
}

/**
 * A run with several values is totalled under the first alone, and some runs under none. Every counted run that is
 * totalled under a value has that label, though, so if there are as many of them as labels, none is missing.
 */
function isEachTotalled(label: Labelled, rows: readonly Row[]): boolean {
  const kinds = kindsOfLabel(label);
  let missing = Number(rows[0]?.labelled) - Number(rows[0]?.totalled);
  for (const row of rows) {
    const memberships = countedContribution(row)?.[4] ?? [];
    const wasTotalled = memberships.some(([kind, value]) => kinds.includes(kind) && label.values.includes(value));
    missing -= Number(row.labels) - Number(wasTotalled);
  }
  return missing === 0;
}

/**
 * How far a list that has come to the time `from` can move on: no run with the label lies strictly between `from` and
 * the time given. That is `from` itself where the totals cannot tell, and null if no such run is left.
 */
export async function nextLabelled(given: Labelled, from: string, isAscending: boolean): Promise<string | null> {
  const label = { ...given, values: given.values.map(labelValue) };
  const hour = Math.floor(Date.parse(from) / QUARTER_MS / HOUR) * HOUR;
  if (Number.isNaN(hour) || label.values.includes(NO_NAME)) return from;
  const rows = await queryAside<Row>(statementFor(label, hour, isAscending));
  const found = rows[0]?.hour ?? null;
  if (found !== null && Number(found) === hour) return from;
  if (rows.length === MAX_UNCOUNTED || !isEachTotalled(label, rows)) return from;

  const ahead = rows.flatMap(({ listedAt, labels }) =>
    listedAt !== null && Number(labels) > 0 && (isAscending ? listedAt > from : listedAt < from) ? listedAt : [],
  );
  const edge = found === null ? null : logTime((Number(found) + (isAscending ? 0 : HOUR)) * QUARTER_MS);
  return ahead.reduce(isAscending ? earlierOf : laterOf, edge);
}
