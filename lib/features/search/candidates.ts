// Turns a filter into selections, one level at a time, so that each project is searched by what its own level shows.
import { database, type Rows } from "../../db/client";
import { siteSecrets } from "../../db/site-secrets";
import { identifier, join, sql, storable, type Sql } from "../../db/sql";
import { threadHash } from "../../db/thread-hash";
import { LEVELS, reaches, type Level } from "../../levels/level";
import { LABEL_LEVELS, storedKindsOf, type LabelKind } from "../../index/labels";
import { wordTerm } from "../../index/words/documents";
import { comparePlaces, placeOf, sortColumn, type Place } from "./order";
import type { Phrase } from "./phrase";
import type { RunFilter } from "./query";
import { projectsAt, type Scope } from "../../reader/scope";
import { selectRuns, type Selection } from "./select";
import type { Term } from "../../index/words/term";
import { idTerm, labelTerm, threadTerm } from "../../index/words/terms";

const COLUMNS = ["status", "agent", "source", "surface"] as const;

export interface Search {
  scope: Scope;
  filter: RunFilter;
  phrase: Phrase | null;
  /** The projects whose samples match. Without it, all do. */
  sampled?: readonly string[];
  /** The phrase is not looked for as words. */
  byIdOnly?: boolean;
}

export interface Candidate {
  row: Rows.Run;
  level: Level;
  place: Place;
  /** Found by its own id, a step's or its thread's, and not only by words. */
  byId: boolean;
}

function conditionsOf(filter: RunFilter, level: Level): Sql[] {
  const agent = reaches(level, "bodies") ? "wholeAgent" : "agent";
  const conditions = COLUMNS.flatMap((column) => {
    const value = filter[column];
    return value === undefined ? [] : [sql`${identifier(column === "agent" ? agent : column)} = ${storable(value)}`];
  });
  if (filter.ids !== undefined) conditions.push(sql`"id" IN (${join(storable(filter.ids).split(","))})`);
  if (filter.since !== undefined) conditions.push(sql`"listedAt" >= ${filter.since}`);
  if (filter.until !== undefined) conditions.push(sql`"listedAt" < ${filter.until}`);
  return conditions;
}

/** What a list leaves out. A pasted id finds its run all the same. */
function exclusionsOf({ filter, sampled }: Search): Sql[] {
  const exclusions = sampled === undefined ? [] : [sql`(NOT "sample" OR "project" IN (${join(["", ...sampled])}))`];
  if (filter.include === "other") return exclusions;
  // SQLite takes an equality for a reason to use that column's index, which helps only where no other does.
  const hasIndex = filter.sort !== "time" || COLUMNS.some((column) => filter[column] !== undefined);
  return [...exclusions, hasIndex ? sql`NOT "isOther"` : sql`"isOther" = FALSE`];
}

/** Null if the filter asks for a label that the level hides, which matches nothing. */
function labelTermsOf(filter: RunFilter, level: Level, projects: readonly string[]): Term[] | null {
  const kinds = (Object.keys(LABEL_LEVELS) as LabelKind[]).filter((kind) => filter[kind] !== undefined);
  if (kinds.some((kind) => !reaches(level, LABEL_LEVELS[kind]))) return null;
  return kinds.map((kind) => labelTerm(storedKindsOf(kind, level), filter[kind] ?? "", projects));
}

/** The runs that have the figure, and after them those that lack it. */
async function knownThenUnknown(selection: Selection): Promise<Rows.Run[]> {
  const { column, conditions, after, limit } = selection;
  const isPastKnown = after?.[0] === null;
  const unknown = { ...selection, column: null, after: isPastKnown ? after : null };
  if (column === null) return selectRuns(unknown);

  const figure = identifier(column);
  const known = isPastKnown
    ? []
    : await selectRuns({ ...selection, conditions: [...conditions, sql`${figure} IS NOT NULL`] });
  if (known.length === limit) return known;
  return [...known, ...(await selectRuns({ ...unknown, conditions: [...conditions, sql`${figure} IS NULL`] }))];
}

async function threadHashes(ids: readonly string[], projects: readonly string[]): Promise<string[]> {
  const [db, secrets] = [await database(), await siteSecrets()];
  return Promise.all(projects.flatMap((project) => ids.map((id) => threadHash(db, secrets, project, id))));
}

async function candidatesAt(level: Level, search: Search, after: Place | null, limit: number): Promise<Candidate[]> {
  const { scope, filter, phrase } = search;
  const projects = projectsAt(scope, level);
  const labels = labelTermsOf(filter, level, projects);
  if (projects.length === 0 || labels === null) return [];

  const column = sortColumn(filter.sort, level);
  const selection = { projects, column, isAscending: filter.order === "asc", after, limit };
  const conditionsFor = (byId: boolean): Sql[] => [
    ...conditionsOf(filter, level),
    ...(byId ? [] : exclusionsOf(search)),
  ];
  const find = async (terms: Term[], byId: boolean): Promise<Candidate[]> =>
    (await knownThenUnknown({ ...selection, conditions: conditionsFor(byId), terms: [...terms, ...labels] })).map(
      (row) => ({
        row,
        level,
        place: placeOf(row, column),
        byId,
      }),
    );
  if (phrase === null) return find([], false);

  const asWords = search.byIdOnly ? [] : phrase.indexWords;
  const words = await Promise.all(asWords.map((word) => wordTerm(word, level, projects)));
  return [
    ...(words.length === 0 ? [] : await find(words, false)),
    ...(await find([idTerm(phrase.ids, projects)], true)),
    // Below bodies, a hit would confirm a guess at the thread's id.
    ...(reaches(level, "bodies") ? await find([threadTerm(await threadHashes(phrase.ids, projects))], true) : []),
  ];
}

/** The first runs after a place that the index says may match, in order. */
export async function candidatesOf(search: Search, after: Place | null, limit: number): Promise<Candidate[]> {
  const found = await Promise.all(LEVELS.map((level) => candidatesAt(level, search, after, limit)));
  const distinct = new Map(found.flat().map((candidate) => [candidate.row.key, candidate]));
  return [...distinct.values()]
    .sort((left, right) => comparePlaces(left.place, right.place, search.filter.order))
    .slice(0, limit);
}

/** An id that finds its runs is not also taken apart into words, which match many others. */
export async function narrowedToIds(search: Search): Promise<Search> {
  const byId = { ...search, byIdOnly: true };
  return search.phrase?.isPlainlyId && (await candidatesOf(byId, null, 1)).length > 0 ? byId : search;
}
