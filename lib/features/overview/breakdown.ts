import { noteListing } from "../../access/note-reads";
import type { Viewer } from "../../access/viewer";
import { Refusal } from "../../errors/refusal";
import { firstLabel } from "../../index/totals/first-label";
import { GROUPS, NO_NAME } from "../../index/totals/kinds";
import { reaches, type Level } from "../../levels/level";
import { labelLevelsOf } from "../../reader/label-levels";
import { addUp, type Sum } from "./add-up";
import { modelFamiliesOf } from "./model-families";
import { NamedFigures, type Named } from "./named-figures";
import { wholePeriod } from "./periods";
import type { Scan } from "../../reader/scan";
import { scoreValue } from "./scores";
import { select, type SelectedProject } from "./selection";
import { shownCalls, shownFigures } from "./shown";
import { METADATA, SCORE, type Breakdown, type BreakdownQuery, type Caveats } from "./view";

const SORTS = { runs: "runs", failed: "failed", cost: "cost", calls: "calls", failed_calls: "failedCalls" } as const;

function labelOf(by: string): [kind: "metadata" | "user" | "release" | "environment", key?: string] | null {
  if (by.startsWith(METADATA)) return ["metadata", by.slice(METADATA.length)];
  return by === "user" || by === "release" || by === "environment" ? [by] : null;
}

async function levelNeeded(by: string, project: string): Promise<Level> {
  if (by.startsWith(SCORE)) return "usage";
  const label = labelOf(by);
  return label === null ? "names" : (await labelLevelsOf(project))(...label);
}

function hiddenRefusal(what: string, needs: Level): Refusal {
  return new Refusal(403, "level_too_high", `${what} needs the level ${needs}. Ask an admin to raise yours.`);
}

/** A breakdown with all of its rows. The runs of a project that hides the label count with the unnamed. */
export async function wholeBreakdown(
  viewer: Viewer,
  asked: Omit<BreakdownQuery, "limit" | "cursor">,
  scan?: Scan,
): Promise<{ level: Level; hiddenIn: string[]; caveats: Caveats; rows: Named[] }> {
  const { by, sort } = asked;
  const selection = await select(viewer, asked, scan);
  const { projects, level, caveats } = selection;
  const needs = await Promise.all(projects.map(({ name }) => levelNeeded(by, name)));
  const hiddenIn = projects
    .filter((project, at) => !reaches(project.level, needs[at] as Level))
    .map(({ name }) => name);
  if (needs[0] !== undefined && hiddenIn.length === projects.length)
    throw hiddenRefusal(`A breakdown by ${by}`, needs[0]);
  if (sort === "cost" && !reaches(level, "usage")) throw hiddenRefusal("Sorting by cost", "usage");

  const rows = new NamedFigures();
  const [bounds, label, group] = [wholePeriod(asked), labelOf(by), GROUPS.find((each) => each === by)];
  function sumIn({ name: project, level: own }: SelectedProject): Sum {
    if (by === "project") return { groups: ["all"], bounds, into: () => rows.of(project) };
    if (hiddenIn.includes(project)) return { groups: ["all"], bounds, into: () => rows.of(NO_NAME) };
    const ofLabel = group === undefined && label !== null ? firstLabel(...label) : undefined;
    const nameBy = by.startsWith(SCORE) ? scoreValue(by.slice(SCORE.length), own) : ofLabel;
    return { groups: [group ?? "all"], bounds, nameBy, into: ({ name }) => rows.of(name) };
  }
  await addUp(selection, (project) => [sumIn(project)]);

  const atBodies = projects.filter((project, at) => project.level === "bodies" && needs[at] === "bodies");
  const noted = atBodies.map(({ name }) => name);
  if (noted.length > 0) noteListing(viewer, "run.list", [], noted);
  const { unnamed } = rows;
  return {
    level,
    hiddenIn,
    caveats,
    rows: [...rows.ranked(SORTS[sort]), ...(unnamed ? [[NO_NAME, unnamed] as Named] : [])],
  };
}

export function shownRow([name, figures]: Named, by: string, level: Level): Breakdown["rows"][number] {
  return {
    name: name === NO_NAME ? null : name,
    ...shownFigures(figures, level),
    ...((by === "model" || by === "tool") && shownCalls(figures)),
  };
}

export async function getBreakdown(viewer: Viewer, asked: BreakdownQuery, scan?: Scan): Promise<Breakdown> {
  const { level, hiddenIn, caveats, rows } = await wholeBreakdown(viewer, asked, scan);
  const from = Number(asked.cursor ?? 0);
  const to = from + asked.limit;
  const families = modelFamiliesOf(asked.by === "model" ? rows : []);
  return {
    by: asked.by,
    level,
    ...caveats,
    hidden_in: hiddenIn,
    count: rows.length,
    rows: rows.slice(from, to).map((row) => ({ ...shownRow(row, asked.by, level), family: families.get(row[0]) })),
    next_cursor: to < rows.length ? String(to) : null,
  };
}
