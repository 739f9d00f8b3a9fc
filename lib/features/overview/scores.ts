import type { Viewer } from "../../access/viewer";
import { sql, storable, type Sql } from "../../db/sql";
import { Figures } from "../../index/totals/figures";
import { meanOf, scoreOfRow } from "../../index/totals/scores";
import { groupBy } from "../../json/group-by";
import { reaches, type Level } from "../../levels/level";
import { scoreNamesIn } from "../../reader/annotations/score-names";
import type { Scan } from "../../reader/scan";
import { addUp, type Sum } from "./add-up";
import { boundsOf } from "./periods";
import { select } from "./selection";
import type { OverviewQuery, ScoreFigures } from "./view";

/** The figures of one name's scores of one type, in one step. */
interface Part {
  type: string;
  step: number;
  figures: Figures;
}

function shown(parts: readonly Part[]): { count: number; labels: number; mean: number | null } {
  let [count, numbers, sum] = [0, 0, 0n];
  for (const { type, figures } of parts) {
    count += figures.sums.calls;
    numbers += type === "label" ? 0 : figures.sums.calls;
    sum += figures.scored;
  }
  return { count, labels: count - numbers, mean: numbers === 0 ? null : meanOf(sum, numbers) };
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
  const scores = new Map<string, Map<string, Part>>();
  function figuresOf(name: string, type: string, step: number): Figures {
    const parts = scores.get(name) ?? new Map<string, Part>();
    const part = parts.get(`${type} ${step}`) ?? { type, step, figures: new Figures() };
    scores.set(name, parts.set(`${type} ${step}`, part));
    return part.figures;
  }
  await addUp(selection, async (project) => {
    const names = new Set((await scoreNamesIn(project.name, project.level)).map(({ name }) => name));
    const into: Sum["into"] = (row) => {
      const { name, type } = scoreOfRow(row.name);
      return names.has(name) ? figuresOf(name, type, row.step) : new Figures();
    };
    return names.size === 0 ? [] : [{ groups: ["score"], bounds, into }];
  });
  return {
    ...selection.caveats,
    scores: Array.from(scores, ([name, byKey]) => {
      const parts = [...byKey.values()];
      const byStep = groupBy(parts, ({ step }) => step);
      return {
        name,
        type:
          (["number", "boolean"] as const).find((type) => parts.some((part) => part.type === type)) ??
          ("label" as const),
        ...shown(parts),
        series: bounds.slice(1).map((_, step) => shown(byStep.get(step) ?? [])),
      };
    }).sort((left, right) => right.count - left.count || (left.name < right.name ? -1 : 1)),
  };
}
