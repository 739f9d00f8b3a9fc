// A whole filter as one condition, for a read that goes through the runs itself.
import { database } from "../../db/client";
import { join, query, sql, type Sql } from "../../db/sql";
import { wordTerm } from "../../index/words/documents";
import type { Term } from "../../index/words/term";
import { idTerm, threadTerm } from "../../index/words/terms";
import { reaches, type Level } from "../../levels/level";
import type { Scope } from "../scope";
import { endUserTerms, filterParts, threadHashes, type FilterPart } from "./conditions";
import { Phrase } from "./phrase";
import type { RunFilter } from "./query";

export interface RunsWhere {
  projects: string[];
  level: Level;
  /** On a row of "Run", which must go by that name. It includes the projects. */
  where: Sql;
  /** Sets that every such run is in. */
  terms: Term[];
}

async function hasPhrase(phrase: Phrase, part: FilterPart): Promise<Sql> {
  const { projects, level } = part;
  const words = await Promise.all(phrase.indexWords.map((word) => wordTerm(phrase.spellingsOf(word), level, projects)));
  const ways = [
    idTerm(phrase.ids, projects).holds,
    ...(await endUserTerms(phrase.typed, part)).map(({ holds }) => holds),
    ...(reaches(level, "bodies") ? [threadTerm(await threadHashes(phrase.ids, projects), projects).holds] : []),
    ...(words.length === 0
      ? []
      : [
          join(
            words.map((word) => sql`"Run"."key" IN (${word.keys()})`),
            " AND ",
          ),
        ]),
  ];
  return sql`(${join(ways, " OR ")})`;
}

/** The runs that a list with this filter has, level by level. It may take long, so read it with `slicesOfRuns`. */
export async function runsWhere(scope: Scope, filter: RunFilter): Promise<RunsWhere[]> {
  const phrase = filter.q?.trim() ? new Phrase(filter.q) : null;
  return Promise.all(
    (await filterParts(scope, filter)).map(async (part) => {
      const { projects, level, conditions, terms } = part;
      const all = [
        sql`"Run"."project" IN (${join(projects)}) AND NOT "hidden"`,
        ...(filter.include === "other" ? [] : [sql`NOT "isOther"`]),
        ...conditions,
        ...part.checks,
        ...terms.map(({ holds }) => holds),
        ...(phrase === null ? [] : [await hasPhrase(phrase, part)]),
      ];
      return { projects, level, terms, where: join(all, " AND ") };
    }),
  );
}

/** Those of some runs that match, by their keys. */
export async function matchingRuns(scope: Scope, filter: RunFilter, keys: readonly number[]): Promise<number[]> {
  const matching: number[] = [];
  for (const { where } of keys.length === 0 ? [] : await runsWhere(scope, filter)) {
    const statement = sql`SELECT "key" FROM "Run" WHERE "key" IN (${join(keys)}) AND ${where}`;
    for (const { key } of await query<{ key: number | bigint }>(await database(), statement))
      matching.push(Number(key));
  }
  return matching;
}
