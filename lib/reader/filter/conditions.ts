// A filter as SQL, for each set of projects in which the reader may use it alike.
import { database } from "../../db/client";
import { siteSecrets } from "../../db/site-secrets";
import { identifier, join, sql, storable, type Sql } from "../../db/sql";
import { threadHash } from "../../db/thread-hash";
import { storedKindsOf, type LabelKind } from "../../index/labels";
import { COUNTED_LABELS } from "../../index/totals/contribution";
import { nextLabelled } from "../../index/totals/next-labelled";
import type { Term } from "../../index/words/term";
import { columnTerm, labelTerm, threadTerm } from "../../index/words/terms";
import { reaches, type Level } from "../../levels/level";
import { catchUp } from "../catch-up";
import { labelLevelsOf } from "../label-levels";
import type { Scope } from "../scope";
import { scoreTerm } from "./annotation-terms";
import type { RunFilter } from "./query";
import { clausesAt, type Clause } from "./shown";
import { RANGE_FILTER_NAMES, RANGE_FILTERS, VALUE_FILTERS, valuesNamed, type ValueFilter } from "./table";

export interface FilterPart {
  projects: string[];
  level: Level;
  /** An agent's name is read whole, also where it may be content. */
  hasWholeNames: boolean;
  /** On a row of "Run", and such that one index answers them all. */
  conditions: Sql[];
  /** On a row of "Run", which has to be read to know. */
  checks: Sql[];
  /** Sets that a run must be in. */
  terms: Term[];
}

/** The hashes of the threads that a client would know by these ids. Only for a reader at bodies. */
export async function threadHashes(ids: readonly string[], projects: readonly string[]): Promise<string[]> {
  const [db, secrets] = [await database(), await siteSecrets()];
  return Promise.all(projects.flatMap((project) => ids.map((id) => threadHash(db, secrets, project, id))));
}

/** Below bodies an end user is no word of the index. Where that label is opened, typing one finds their runs. */
export async function endUserTerms(typed: string, { projects, level }: FilterPart): Promise<Term[]> {
  const opened: string[] = [];
  for (const project of level === "bodies" ? [] : projects)
    if (reaches(level, (await labelLevelsOf(project))("user"))) opened.push(project);
  if (opened.length === 0) return [];
  const { holds, ...term } = labelTerm(["user"], [typed, typed.toLowerCase()], opened);
  return [{ ...term, holds: sql`("Run"."project" IN (${join(opened)}) AND ${holds})` }];
}

async function addClause(part: FilterPart, { name, values, isNot }: Clause): Promise<void> {
  const { projects, level, conditions, checks, terms } = part;
  const { kept }: ValueFilter = VALUE_FILTERS[name];
  const addColumn = (column: Sql, listed: string[]): void => {
    const isListed = sql`${column} IN (${join(listed.map(storable))})`;
    if (isNot) checks.push(sql`(${column} IS NULL OR NOT ${isListed})`);
    else if (listed.length === 1 && conditions.length === 0) conditions.push(isListed);
    else terms.push(columnTerm(isListed, projects));
  };
  switch (kept.in) {
    case "column":
      return addColumn(identifier((part.hasWholeNames && kept.whole) || kept.column), values);
    case "flag":
    case "label": {
      const term = labelTerm(storedKindsOf(name as LabelKind | "flag", level), values, projects);
      const kind = COUNTED_LABELS.find((each) => each === name);
      if (kind) term.nextTime = (from, isAscending) => nextLabelled({ kind, values, projects }, from, isAscending);
      return void (isNot ? checks.push(sql`NOT ${term.holds}`) : terms.push(term));
    }
    case "score": {
      const term = scoreTerm(values, level, projects);
      return void (isNot ? checks.push(sql`NOT ${term.holds}`) : terms.push(term));
    }
    case "thread": {
      // Below bodies, a hit would confirm a guess at the thread's id.
      const hashes = [...values, ...(reaches(level, "bodies") ? await threadHashes(values, projects) : [])];
      return isNot ? addColumn(sql`"thread"`, hashes) : void terms.push(threadTerm(hashes.map(storable), projects));
    }
  }
}

function addBounds({ projects, conditions, terms }: FilterPart, filter: RunFilter): void {
  for (const name of RANGE_FILTER_NAMES) {
    const [column, min, max] = [identifier(RANGE_FILTERS[name].column), filter[`min_${name}`], filter[`max_${name}`]];
    const bounds = [
      ...(min === undefined ? [] : [sql`${column} >= CAST(${min} AS DOUBLE PRECISION)`]),
      ...(max === undefined ? [] : [sql`${column} <= CAST(${max} AS DOUBLE PRECISION)`]),
    ];
    if (bounds.length > 0) terms.push(columnTerm(join(bounds, " AND "), projects));
  }
  if (filter.ids !== undefined)
    terms.push(columnTerm(sql`"id" IN (${join(storable(filter.ids).split(","))})`, projects));
  if (filter.since !== undefined) conditions.push(sql`"listedAt" >= ${filter.since}`);
  if (filter.until !== undefined) conditions.push(sql`"listedAt" < ${filter.until}`);
}

/** All of a filter but `q` and `include`. A project whose level hides what the filter asks about is in no part. */
export async function filterParts(scope: Scope, filter: RunFilter): Promise<FilterPart[]> {
  // These labels are written when a run is counted.
  if (valuesNamed(filter, "graph_node").length > 0) await catchUp([...scope.keys()]);
  const alike = new Map<string, { part: FilterPart; clauses: Clause[] }>();
  for (const [project, level] of scope) {
    const labelLevels = await labelLevelsOf(project);
    const hasWholeNames = reaches(level, labelLevels("agent"));
    const clauses = clausesAt(filter, level, labelLevels);
    if (clauses === null) continue;
    const key = JSON.stringify([level, hasWholeNames, clauses]);
    if (!alike.has(key))
      alike.set(key, { part: { projects: [], level, hasWholeNames, conditions: [], checks: [], terms: [] }, clauses });
    alike.get(key)?.part.projects.push(project);
  }
  for (const { part, clauses } of alike.values()) {
    for (const clause of clauses) await addClause(part, clause);
    addBounds(part, filter);
  }
  return Array.from(alike.values(), ({ part }) => part);
}
