// Saved views of the list. A reader is shown a view only if their level may know all that it says.
import * as z from "zod";
import { isAdmin, requireUser, type Viewer } from "../access/viewer";
import { database, type Rows } from "../db/client";
import { empty, query, sql, storable } from "../db/sql";
import { Refusal } from "../errors/refusal";
import { higherOf, LEVELS, reaches, type Level } from "../levels/level";
import { scoreNamesIn } from "./annotations/score-names";
import { runFilter, type RunFilter } from "./filter/query";
import { BY_SCORE, scoreConditionOf } from "./filter/score";
import { levelOfValue } from "./filter/shown";
import {
  RANGE_FILTER_NAMES,
  RANGE_FILTERS,
  VALUE_FILTER_NAMES,
  VALUE_FILTERS,
  valuesNamed,
  type ValueFilter,
  type ValueFilterName,
} from "./filter/table";
import { runsWhere } from "./filter/where";
import { labelLevelsOf, type LabelLevels } from "./label-levels";
import { highestIn, scopeOf } from "./scope";

const MAX_VIEWS = 100;

const key = z.string().regex(/^[\w.:-]{1,80}$/, "must be a short key");
const viewFilter = runFilter.omit({ project: true, level: true, ids: true }).strict();
const layout = z.object({
  range: key.optional().describe("A named range, such as 7d, which the page resolves in its reader's zone."),
  sort: z
    .union([key, z.string().max(300).startsWith(BY_SCORE)], `must be a short key, or ${BY_SCORE}NAME`)
    .optional()
    .describe("A sort by a score is left out below usage."),
  order: z.enum(["desc", "asc"]).optional(),
  columns: z.array(key).max(50).optional(),
});

const viewName = z.string().trim().min(1, "cannot be empty").max(80);

export const newView = layout
  .extend({
    project: z.string(),
    name: viewName,
    shared: z.boolean().default(false).describe("For the whole project, and not only for yourself."),
    filter: viewFilter.default({}).describe("As the query of GET /api/runs."),
  })
  .strict();

export const savedView = layout.extend({
  id: z.string(),
  project: z.string(),
  name: z.string(),
  shared: z.boolean(),
  level: z.enum(LEVELS).describe("Below this level, the view does not exist."),
  filter: z.record(z.string(), z.union([z.string(), z.number(), z.array(z.string())])),
  may_change: z.boolean(),
});

export const viewChange = z.strictObject({ name: viewName.optional(), shared: z.boolean().optional() });
export const viewList = z.object({ views: z.array(savedView) });

export type SavedView = z.infer<typeof savedView>;

/** The runs of a view, for `matchingRuns`. Its named range is the page's affair. */
export function filterOfView(view: Pick<Rows.SavedView, "project" | "filter">): RunFilter {
  return { ...(JSON.parse(view.filter) as RunFilter), project: view.project };
}

function valuesIn(filter: RunFilter): [name: ValueFilterName, value: string][] {
  return VALUE_FILTER_NAMES.flatMap((name) =>
    valuesNamed(filter, name).map((value): [ValueFilterName, string] => [name, value]),
  );
}

function levelOfFilter(filter: RunFilter, labelLevels: LabelLevels): Level {
  const ranges = RANGE_FILTER_NAMES.filter((name) => (filter[`min_${name}`] ?? filter[`max_${name}`]) !== undefined);
  const needed = [
    ...valuesIn(filter).map(([name, value]) => levelOfValue(name, value, labelLevels)),
    ...ranges.map((name) => RANGE_FILTERS[name].level),
  ];
  return highestIn(needed) ?? "names";
}

/** Worked out at each read, since a label that was open when the view was saved may have been closed since. */
export async function levelOfView(view: Rows.SavedView): Promise<Level> {
  return higherOf(view.level, levelOfFilter(filterOfView(view), await labelLevelsOf(view.project))) ?? view.level;
}

/** Typed text may be anything that its author can read, unless some run shows that very value at a lower level. */
async function levelOfWords(project: string, filter: RunFilter, own: Level): Promise<Level> {
  if (filter.q !== undefined) return own;
  const [db, labelLevels] = [await database(), await labelLevelsOf(project)];
  for (const [name, value] of valuesIn(filter)) {
    const { choices }: ValueFilter = VALUE_FILTERS[name];
    const level = levelOfValue(name, value, labelLevels);
    if (choices !== undefined || reaches(level, own)) continue;
    // A score's name is all that was typed, since a condition with a label needs bodies anyway.
    if (
      name === "score" &&
      (await scoreNamesIn(project, level)).some((score) => score.name === scoreConditionOf(value).name)
    )
      continue;
    const [runs] = await runsWhere(new Map([[project, level]]), { [name]: value, include: "other" });
    // An opened agent's name may be closed again, so it must be one that shows without that.
    const isClosed = name === "agent" ? sql`AND "agent" = ${storable(value)}` : empty;
    const statement = runs && (runs.terms[0]?.keys() ?? sql`SELECT "key" FROM "Run" WHERE ${runs.where} ${isClosed}`);
    if (!statement || (await query(db, sql`${statement} LIMIT 1`)).length === 0) return own;
  }
  return "names";
}

/** A score's name needs `usage`. Below that its sort does nothing, so the view is the same without it. */
function layoutAt(view: Rows.SavedView, level: Level | null): z.infer<typeof layout> {
  const stored = JSON.parse(view.layout) as z.infer<typeof layout>;
  if (reaches(level, "usage") || !stored.sort?.startsWith(BY_SCORE)) return stored;
  return { ...stored, sort: undefined, order: undefined };
}

async function shownTo(viewer: Viewer, view: Rows.SavedView, level: Level | null): Promise<SavedView> {
  return {
    ...layoutAt(view, level),
    id: view.id,
    project: view.project,
    name: view.name,
    shared: view.shared,
    level: await levelOfView(view),
    filter: JSON.parse(view.filter) as SavedView["filter"],
    may_change: isAdmin(viewer) || view.authorId === requireUser(viewer).userId,
  };
}

/** The viewer's own views and their projects', by name. */
export async function listViews(viewer: Viewer, asked: { project?: string; level?: Level }): Promise<SavedView[]> {
  const scope = await scopeOf(viewer, asked);
  const rows = await (
    await database()
  ).savedView.findMany({
    where: { project: { in: [...scope.keys()] }, OR: [{ shared: true }, { authorId: requireUser(viewer).userId }] },
    orderBy: { createdAt: "asc" },
  });
  const views = await Promise.all(rows.map((row) => shownTo(viewer, row, scope.get(row.project) ?? null)));
  return views
    .filter(({ project, level }) => reaches(scope.get(project) ?? null, level))
    .sort((left, right) => left.name.localeCompare(right.name, "en"));
}

export async function findView(viewer: Viewer, id: string): Promise<SavedView> {
  const view = (await listViews(viewer, {})).find((each) => each.id === id);
  if (view !== undefined) return view;
  throw new Refusal(404, "not_found", "There is no such view, or your level hides it.");
}

export async function saveView(viewer: Viewer, given: z.infer<typeof newView>): Promise<SavedView> {
  const { project, name, shared, filter, ...rest } = given;
  const authorId = requireUser(viewer).userId;
  const own = (await scopeOf(viewer, { project })).get(project) as Level;
  const needed = levelOfFilter(filter, await labelLevelsOf(project));
  if (!reaches(own, needed)) {
    const message = `This view's filters need the level ${needed}, and yours here is ${own}. Take those filters away.`;
    throw new Refusal(403, "level_too_high", message);
  }
  const db = await database();
  if ((await db.savedView.count({ where: { project, authorId } })) >= MAX_VIEWS)
    throw new Refusal(409, "too_many_views", `You have ${MAX_VIEWS} views in this project. Delete one first.`);
  const data = {
    project,
    authorId,
    name: storable(name),
    shared,
    level: await levelOfWords(project, filter, own),
    filter: JSON.stringify(filter),
    layout: JSON.stringify(rest),
  };
  return shownTo(viewer, await db.savedView.create({ data }), own);
}

async function requireChangeable(viewer: Viewer, id: string): Promise<void> {
  if ((await findView(viewer, id)).may_change) return;
  throw new Refusal(403, "forbidden", "Only its author or an admin can change a view. Save one of your own instead.");
}

export async function changeView(viewer: Viewer, id: string, change: z.infer<typeof viewChange>): Promise<SavedView> {
  await requireChangeable(viewer, id);
  const data = { name: change.name && storable(change.name), shared: change.shared };
  const view = await (await database()).savedView.update({ where: { id }, data });
  return shownTo(viewer, view, (await scopeOf(viewer, {})).get(view.project) ?? null);
}

export async function deleteView(viewer: Viewer, id: string): Promise<void> {
  await requireChangeable(viewer, id);
  await (await database()).savedView.deleteMany({ where: { id } });
}
