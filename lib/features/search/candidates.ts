// Turns a filter into selections, one level at a time, so that each project is searched by what its own level shows.
import type { Rows } from "../../db/client";
import { identifier, join, sql } from "../../db/sql";
import { wordTerm } from "../../index/words/documents";
import type { Term } from "../../index/words/term";
import { idTerm, threadTerm } from "../../index/words/terms";
import { reaches, type Level } from "../../levels/level";
import { starTerm } from "../../reader/filter/annotation-terms";
import { endUserTerms, filterParts, threadHashes, type FilterPart } from "../../reader/filter/conditions";
import type { Phrase } from "../../reader/filter/phrase";
import { VALUE_FILTER_NAMES, VALUE_FILTERS, valuesOf } from "../../reader/filter/table";
import type { Scan } from "../../reader/scan";
import type { Scope } from "../../reader/scope";
import { selectByScore } from "./by-score";
import { comparePlaces, sortPlaceOf, sortColumn, sortScore, type Place } from "./order";
import type { OrderedRuns } from "./query";
import { selectRuns, type ListSelection } from "./select";

const COLUMNS = VALUE_FILTER_NAMES.filter((name) => VALUE_FILTERS[name].kept.in === "column");

export interface Search {
  scope: Scope;
  filter: OrderedRuns;
  phrase: Phrase | null;
  /** The id of the user whose stars the runs must have. */
  starredBy?: string;
  /** The projects whose samples match. Without it, all do. */
  sampled?: readonly string[];
  /** The phrase is not looked for as words. */
  byIdOnly?: boolean;
  scan?: Scan;
}

export interface Candidate {
  row: Rows.Run;
  level: Level;
  place: Place;
  /** Found by its own id, a step's or its thread's, and not only by words. */
  byId: boolean;
}

/** What a list leaves out. A pasted id finds its run all the same. */
function leavingOut(
  { filter, sampled }: Search,
  { conditions }: FilterPart,
): Pick<ListSelection, "conditions" | "exclusions"> {
  const exclusions = sampled === undefined ? [] : [sql`(NOT "sample" OR "project" IN (${join(["", ...sampled])}))`];
  if (filter.include === "other") return { conditions, exclusions };
  // SQLite takes an equality for a reason to use that column's index, which helps only where no other does.
  const hasIndex = filter.sort !== "time" || COLUMNS.some((column) => valuesOf(filter[column]).length === 1);
  return hasIndex
    ? { conditions, exclusions: [...exclusions, sql`NOT "isOther"`] }
    : { conditions: [...conditions, sql`"isOther" = FALSE`], exclusions };
}

/** The runs that have the figure, and after them those that lack it. */
async function knownThenUnknown(selection: ListSelection): Promise<Rows.Run[]> {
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

async function candidatesIn(
  part: FilterPart,
  search: Search,
  after: Place | null,
  limit: number,
): Promise<Candidate[]> {
  const { filter, phrase } = search;
  const { projects, level, checks } = part;
  const column = sortColumn(filter.sort, level);
  const selection = { projects, checks, column, isAscending: filter.order === "asc", after, limit, scan: search.scan };
  const score = sortScore(filter.sort, level);
  const always = [...part.terms, ...(search.starredBy ? [starTerm(search.starredBy, projects)] : [])];
  async function find(terms: Term[], byId: boolean): Promise<Candidate[]> {
    const which = byId ? { conditions: part.conditions, exclusions: [] } : leavingOut(search, part);
    const wanted = { ...selection, ...which, terms: [...terms, ...always] };
    const rows = await (score === null ? knownThenUnknown(wanted) : selectByScore(wanted, score));
    return rows.map((row) => ({ row, level, place: sortPlaceOf(row, column), byId }));
  }
  if (phrase === null) return find([], false);

  const asWords = search.byIdOnly ? [] : phrase.indexWords;
  const words = await Promise.all(asWords.map((word) => wordTerm(phrase.spellingsOf(word), level, projects)));
  const endUsers = await endUserTerms(phrase.typed, part);
  return [
    ...(words.length === 0 ? [] : await find(words, false)),
    ...(endUsers.length === 0 ? [] : await find(endUsers, true)),
    ...(await find([idTerm(phrase.ids, projects)], true)),
    // Below bodies, a hit would confirm a guess at the thread's id.
    ...(reaches(level, "bodies")
      ? await find([threadTerm(await threadHashes(phrase.ids, projects), projects)], true)
      : []),
  ];
}

/** The first runs after a place that the index says may match, in order. */
export async function candidatesOf(search: Search, after: Place | null, limit: number): Promise<Candidate[]> {
  const parts = await filterParts(search.scope, search.filter);
  const found = await Promise.all(parts.map((part) => candidatesIn(part, search, after, limit)));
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
