import type { Viewer } from "../../access/viewer";
import { Refusal } from "../../errors/refusal";
import { Figures } from "../../index/totals/figures";
import type { Level } from "../../levels/level";
import { addUp } from "./add-up";
import { NamedFigures } from "./named-figures";
import { boundsOf } from "./periods";
import type { Scan } from "../../reader/scan";
import { select } from "./selection";
import { shownCalls, shownFigures } from "./shown";
import { OVERVIEW_GROUPS, type Overview, type OverviewGroup, type OverviewQuery } from "./view";

const MAX_NAMES = 100;

/** The last row holds all the rest, so that the rows add up. */
function commonest(rows: NamedFigures, group: OverviewGroup, level: Level): Overview[OverviewGroup] {
  const shown = (figures: Figures): Omit<Overview[OverviewGroup][number], "name"> => ({
    ...shownFigures(figures, level),
    ...(group !== "agent" && shownCalls(figures)),
  });
  const named = rows.ranked();
  const rarer = named.splice(MAX_NAMES);
  const rest = rows.unnamed ?? new Figures();
  for (const [, figures] of rarer) rest.add(figures);
  const first = named.map(([name, figures]) => ({ name, ...shown(figures) }));
  if (rest.sums.runs === 0) return first;
  return [...first, { name: null, ...(rarer.length > 0 && { more_names: rarer.length }), ...shown(rest) }];
}

export async function getOverview(viewer: Viewer, asked: OverviewQuery, scan?: Scan): Promise<Overview> {
  const { by, name } = asked;
  if ((by === undefined) !== (name === undefined))
    throw new Refusal(400, "invalid_request", "by and name go together. Give both or neither.");
  const selection = await select(viewer, asked, scan);
  const bounds = boundsOf(asked, Date.now());
  const series = bounds.slice(1).map(() => new Figures());
  const groups = { model: new NamedFigures(), agent: new NamedFigures(), tool: new NamedFigures() };
  await addUp(selection, () => [
    { groups: [by ?? "all"], name, bounds, into: ({ step }) => series[step] as Figures },
    {
      groups: OVERVIEW_GROUPS,
      bounds: [bounds[0], bounds.at(-1)] as number[],
      into: (row) => groups[row.group as OverviewGroup].of(row.name),
    },
  ]);

  const { level, projects } = selection;
  const timeOf = (at: number): string => new Date(bounds.at(at) as number).toISOString();
  const total = new Figures();
  for (const figures of series) total.add(figures);
  return {
    project: asked.project ?? null,
    level,
    projects,
    ...selection.caveats,
    since: timeOf(0),
    until: timeOf(-1),
    total: shownFigures(total, level),
    series: series.map((figures, at) => ({
      since: timeOf(at),
      until: timeOf(at + 1),
      ...shownFigures(figures, level),
    })),
    model: commonest(groups.model, "model", level),
    agent: commonest(groups.agent, "agent", level),
    tool: commonest(groups.tool, "tool", level),
  };
}
