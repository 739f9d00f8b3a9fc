import type { Viewer } from "../../access/viewer";
import { sql, storable, type Sql } from "../../db/sql";
import { reaches, type Level } from "../../levels/level";
import { scoreNamesIn } from "../../reader/annotations/score-names";
import type { Scan } from "../../reader/scan";
import { stepAt, type Stretch } from "./cover";
import { boundsOf } from "./periods";
import { runsIn } from "./runs-in";
import { select } from "./selection";
import type { OverviewQuery, ScoreFigures } from "./view";

interface Sum {
  count: number;
  numbers: number;
  total: number;
}

interface Scored {
  listedAt: string;
  name: string;
  type: string;
  number: number | null;
}

const noSum = (): Sum => ({ count: 0, numbers: 0, total: 0 });

function shown({ count, numbers, total }: Sum): { count: number; mean: number | null } {
  return { count, mean: numbers === 0 ? null : total / numbers };
}

/** The value that a row of "Run" counts under in a breakdown by a score. Of several it is the lowest. */
export function scoreValue(name: string, level: Level): Sql {
  const label = reaches(level, "bodies") ? sql`"label"` : sql`NULL`;
  // The two databases write a whole number differently.
  const number = sql`CASE WHEN "number" = round("number") AND abs("number") < 1e15 THEN CAST(CAST("number" AS BIGINT) AS TEXT) ELSE CAST("number" AS TEXT) END`;
  return sql`(SELECT CASE WHEN "type" = 'label' THEN ${label} WHEN "type" = 'number' THEN ${number} WHEN "number" = 1 THEN 'yes' ELSE 'no' END
    FROM "Score" WHERE "Score"."project" = "Run"."project" AND "runId" = "Run"."id" AND "name" = ${storable(name)}
    ORDER BY "number" IS NULL, "number", 1 LIMIT 1)`;
}

/** Each score of the runs that match, over the overview's steps. A score counts when its run began. */
export async function getScoreFigures(viewer: Viewer, asked: OverviewQuery, scan?: Scan): Promise<ScoreFigures> {
  const selection = await select(viewer, asked, scan);
  const bounds = boundsOf(asked, Date.now());
  const scores = new Map<string, { types: Set<string>; whole: Sum; series: Sum[] }>();
  for (const project of selection.projects) {
    const names = new Set((await scoreNamesIn(project.name, project.level)).map(({ name }) => name));
    if (names.size === 0) continue;
    const sampled = project.classes.includes("sample") ? sql`TRUE` : sql`NOT "sample"`;
    const statement = (where: Sql): Sql => sql`SELECT "listedAt", "name", "type", "number"
      FROM (SELECT "id" AS "run", "listedAt" FROM "Run" WHERE ${where} AND ${sampled}) AS "runs"
      CROSS JOIN "Score" WHERE "project" = ${project.name} AND "runId" = "run"`;
    for await (const rows of runsIn<Scored>(selection, project, [bounds[0], bounds.at(-1)] as Stretch, statement)) {
      for (const { listedAt, name, type, number } of rows.filter((row) => names.has(row.name))) {
        const score = scores.get(name) ?? { types: new Set(), whole: noSum(), series: bounds.slice(1).map(noSum) };
        scores.set(name, score).get(name)?.types.add(type);
        for (const sum of [score.whole, score.series[stepAt(bounds, Date.parse(listedAt))] as Sum]) {
          sum.count++;
          sum.numbers += number === null ? 0 : 1;
          sum.total += number ?? 0;
        }
      }
    }
  }
  return {
    scores: Array.from(scores, ([name, { types, whole, series }]) => ({
      name,
      type: (["number", "boolean"] as const).find((type) => types.has(type)) ?? ("label" as const),
      ...shown(whole),
      series: series.map(shown),
    })).sort((left, right) => right.count - left.count || (left.name < right.name ? -1 : 1)),
  };
}
