// A filter as SQL, for each set of projects in which the reader may use it alike.
import { database } from "../../db/client";
import { siteSecrets } from "../../db/site-secrets";
import { identifier, join, sql, storable, type Sql } from "../../db/sql";
import { threadHash } from "../../db/thread-hash";
import { storedKindsOf, type LabelKind } from "../../index/labels";
import type { Term } from "../../index/words/term";
import { labelTerm, threadTerm } from "../../index/words/terms";
import { reaches, type Level } from "../../levels/level";
import { labelLevelsOf } from "../label-levels";
import type { Scope } from "../scope";
import type { RunFilter } from "./query";
import { clausesAt, type Clause } from "./shown";
import { RANGE_FILTER_NAMES, RANGE_FILTERS, VALUE_FILTERS, type ValueFilter } from "./table";

export interface FilterPart {
  projects: string[];
  level: Level;
  /** On a row of "Run". */
  conditions: Sql[];
  /** Sets that a run must be in. */
  terms: Term[];
}

/** The hashes of the threads that a client would know by these ids. Only for a reader at bodies. */
export async function threadHashes(ids: readonly string[], projects: readonly string[]): Promise<string[]> {
  const [db, secrets] = [await database(), await siteSecrets()];
  return Promise.all(projects.flatMap((project) => ids.map((id) => threadHash(db, secrets, project, id))));
}

async function addClause(part: FilterPart, { name, values, isNot }: Clause): Promise<void> {
  const { projects, level, conditions, terms } = part;
  const { kept }: ValueFilter = VALUE_FILTERS[name];
  const addColumn = (column: Sql, listed: string[]): void => {
    const isListed = sql`${column} IN (${join(listed.map(storable))})`;
    conditions.push(isNot ? sql`(${column} IS NULL OR NOT ${isListed})` : isListed);
  };
  switch (kept.in) {
    case "column":
      return addColumn(identifier((reaches(level, "bodies") && kept.whole) || kept.column), values);
    case "label": {
      const term = labelTerm(storedKindsOf(name as LabelKind, level), values, projects);
      return void (isNot ? conditions.push(sql`NOT ${term.holds}`) : terms.push(term));
    }
    case "thread": {
      // Below bodies, a hit would confirm a guess at the thread's id.
      const hashes = [...values, ...(reaches(level, "bodies") ? await threadHashes(values, projects) : [])];
      return isNot ? addColumn(sql`"thread"`, hashes) : void terms.push(threadTerm(hashes.map(storable), projects));
    }
  }
}

function boundsOf(filter: RunFilter): Sql[] {
  const conditions: Sql[] = [];
  for (const name of RANGE_FILTER_NAMES) {
    const [column, min, max] = [identifier(RANGE_FILTERS[name].column), filter[`min_${name}`], filter[`max_${name}`]];
    if (min !== undefined) conditions.push(sql`${column} >= CAST(${min} AS DOUBLE PRECISION)`);
    if (max !== undefined) conditions.push(sql`${column} <= CAST(${max} AS DOUBLE PRECISION)`);
  }
  if (filter.ids !== undefined) conditions.push(sql`"id" IN (${join(storable(filter.ids).split(","))})`);
  if (filter.since !== undefined) conditions.push(sql`"listedAt" >= ${filter.since}`);
  if (filter.until !== undefined) conditions.push(sql`"listedAt" < ${filter.until}`);
  return conditions;
}

/** All of a filter but `q` and `include`. A project whose level hides what the filter asks about is in no part. */
export async function filterParts(scope: Scope, filter: RunFilter): Promise<FilterPart[]> {
  const alike = new Map<string, { part: FilterPart; clauses: Clause[] }>();
  for (const [project, level] of scope) {
    const clauses = clausesAt(filter, level, await labelLevelsOf(project));
    if (clauses === null) continue;
    const key = JSON.stringify([level, clauses]);
    if (!alike.has(key))
      alike.set(key, { part: { projects: [], level, conditions: boundsOf(filter), terms: [] }, clauses });
    alike.get(key)?.part.projects.push(project);
  }
  for (const { part, clauses } of alike.values()) for (const clause of clauses) await addClause(part, clause);
  return Array.from(alike.values(), ({ part }) => part);
}
