// The search index holds each run's distinct words, a document for each commit, with no positions and no text.
// A word begins with its project's mark and a letter for the level that may find it. A query thus never touches the
// words that are hidden from its viewer, which would show in how long it takes.
import { database, dialect, type Tx } from "../../db/client";
import { queryAside } from "../../db/query-aside";
import { empty, insertRows, join, query, sql, type Sql } from "../../db/sql";
import { reaches, type Level } from "../../levels/level";
import type { KeyRange, Term } from "./term";

const NAMES = "n";
const BODIES = "b";
const STEP_ID = "i";

// An id's end costs a third of what an index on the Step table would, and that table then confirms the whole.
const STEP_ID_END = 9;

// FTS5 takes up to a millisecond to find its place among each word's runs.
const QUICK_COMPLETIONS = 16;
const COMPLETIONS_A_PROJECT = 400;
const MAX_COMPLETIONS = 4000;

// Asking FTS5 about one word of one run costs about as much as listing some hundreds of matches.
const MAX_CHECKS = 400;

// A document's id is its run's key followed by this many bits of its number.
const NUMBER_BITS = 21n;
const LAST_NUMBER = 2 ** Number(NUMBER_BITS) - 1;

// PostgreSQL limits a document to 1 MB.
const DOCUMENT_WORDS = 5000;

export interface SearchDocument {
  runKey: number;
  number: number;
  words: string;
}

/** Eight characters for a name of any length. The hash is plain enough for a migration to compute in SQL. */
function markOf(project: string): string {
  const hash = [...project].reduce((sum, letter) => (sum * 1_000_003 + letter.charCodeAt(0)) % 4_294_967_291, 0);
  return hash.toString(16).padStart(8, "0");
}

function inEach(projects: readonly string[], words: readonly string[]): string[] {
  return projects.map(markOf).flatMap((mark) => words.map((word) => mark + word));
}

function stepIdWord(id: string): string {
  return (
    STEP_ID +
    id
      .toLowerCase()
      .replace(/[^a-z0-9]/g, "")
      .slice(-STEP_ID_END)
  );
}

export function documentTexts(
  project: string,
  names: ReadonlySet<string>,
  bodies: ReadonlySet<string>,
  stepIds: readonly string[],
): string[] {
  const words = [...names].map((word) => NAMES + word).concat(stepIds.map(stepIdWord));
  for (const word of bodies) if (!names.has(word)) words.push(BODIES + word);
  const mark = markOf(project);
  const texts: string[] = [];
  for (let from = 0; from < words.length; from += DOCUMENT_WORDS)
    texts.push(mark + words.slice(from, from + DOCUMENT_WORDS).join(` ${mark}`));
  return texts;
}

export function documentId(runKey: number, number: number): bigint {
  return (BigInt(runKey) << NUMBER_BITS) + BigInt(number);
}

export async function insertDocuments(tx: Tx, documents: readonly SearchDocument[]): Promise<void> {
  const rows = documents
    .filter(({ number }) => number <= LAST_NUMBER)
    // FTS5 writes a segment each time an id goes down.
    .toSorted((left, right) => left.runKey - right.runKey)
    .map(({ runKey, number, words }) => ({
      rowid: documentId(runKey, number),
      words: dialect() === "sqlite" ? words : sql`array_to_tsvector(string_to_array(${words}, ' '))`,
    }));
  await insertRows(tx, "Search", rows);
}

export async function deleteDocuments(tx: Tx, runKey: number): Promise<void> {
  await query(tx, sql`DELETE FROM "QueuedDocument" WHERE "runKey" = ${runKey}`);
  await tx.$executeRaw`DELETE FROM "Search" WHERE "rowid" BETWEEN ${documentId(runKey, 0)} AND ${documentId(runKey, LAST_NUMBER)}`;
}

/** Words are letters, digits or an emoji, so they need no escaping in either query language. */
function anyOf(words: readonly string[], asPrefixes: boolean): Sql {
  return dialect() === "sqlite"
    ? sql`"Search" MATCH ${words.map((word) => `"${word}"${asPrefixes ? "*" : ""}`).join(" OR ")}`
    : sql`"words" @@ ${words.map((word) => `'${word}'${asPrefixes ? ":*" : ""}`).join(" | ")}::tsquery`;
}

function termOf(condition: Sql, checksUpTo: number): Term {
  // Most ranges are of the latest runs, which FTS5 reaches sooner from the end. Only a limit makes SQLite keep the order.
  const backwards = dialect() === "sqlite" ? sql`ORDER BY "rowid" DESC LIMIT -1` : empty;
  const within = ([low, high]: KeyRange): Sql =>
    sql`AND "rowid" BETWEEN ${documentId(low, 0)} AND ${documentId(high, LAST_NUMBER)} ${backwards}`;
  const first = sql`CAST("Run"."key" AS BIGINT) * ${documentId(1, 0)}`;
  return {
    keys: (range) =>
      sql`SELECT "rowid" >> ${Number(NUMBER_BITS)} AS "runKey" FROM "Search" WHERE ${condition} ${range ? within(range) : empty}`,
    holds: sql`EXISTS (SELECT 1 FROM "Search" WHERE ${condition} AND "rowid" BETWEEN ${first} AND ${first} + ${BigInt(LAST_NUMBER)})`,
    checksUpTo,
  };
}

/** The offset keeps PostgreSQL from the index of words. */
function matchesAmong(runKeys: readonly number[], condition: Sql): Sql {
  const firsts = runKeys.length === 0 ? empty : join(runKeys.map((key) => documentId(key, 0)));
  return sql`SELECT DISTINCT "rowid" >> ${Number(NUMBER_BITS)} AS "runKey" FROM unnest(CAST(ARRAY[${firsts}] AS BIGINT[])) AS "first",
    LATERAL (SELECT * FROM "Search" WHERE "rowid" BETWEEN "first" AND "first" + ${BigInt(LAST_NUMBER)} OFFSET 0) AS "own"
    WHERE ${condition}`;
}

/** Selects up to `limit` of the indexed words that begin with any of the prefixes. */
function completing(prefixes: readonly string[], limit: number): Sql {
  const next = sql`(SELECT "term" FROM "SearchWord" WHERE "term" >= "word" || '!' LIMIT 1)`;
  const starts = join(prefixes.map((prefix) => sql`(${prefix})`));
  return sql`WITH RECURSIVE "found" ("prefix", "word") AS (
      SELECT "column1", (SELECT "term" FROM "SearchWord" WHERE "term" >= "column1" LIMIT 1) FROM (VALUES ${starts})
      UNION ALL SELECT "prefix", ${next} FROM "found" WHERE instr("word", "prefix") = 1)
    SELECT "word" FROM "found" WHERE instr("word", "prefix") = 1 LIMIT ${limit}`;
}

/** For a term that SQLite would read from end to end at every question. */
async function readWhole(term: Term): Promise<Term> {
  const [row] = await queryAside<{ keys: string }>(
    sql`SELECT json_group_array("runKey") AS "keys" FROM (${term.keys()})`,
  );
  const all = JSON.parse(row?.keys ?? "[]") as number[];
  const listed = (keys: string): Sql => sql`SELECT "value" AS "runKey" FROM json_each(${keys})`;
  const whole = listed(row?.keys ?? "[]");
  return {
    keys: (range) => (range ? listed(JSON.stringify(all.filter((key) => key >= range[0] && key <= range[1]))) : whole),
    holds: sql`+"Run"."key" IN (${whole})`,
    checksUpTo: 0,
    isSlow: true,
  };
}

/** The projects' runs in which the level shows a word that begins with one of `spellings`. */
export async function wordTerm(spellings: readonly string[], level: Level, projects: readonly string[]): Promise<Term> {
  const letters = reaches(level, "bodies") ? [NAMES, BODIES] : [NAMES];
  const starts = letters.flatMap((letter) => spellings.map((word) => letter + word));
  const prefixes = inEach(projects, starts);
  if (dialect() !== "sqlite")
    return { ...termOf(anyOf(prefixes, true), Infinity), among: (keys) => matchesAmong(keys, anyOf(prefixes, true)) };

  // FTS5 reads every match of a prefix before it gives the first, while for whole words it can skip to a run.
  const hasManyPrefixes = prefixes.length > QUICK_COMPLETIONS;
  let found = hasManyPrefixes
    ? []
    : await query<{ word: string }>(await database(), completing(prefixes, QUICK_COMPLETIONS + 1));
  const isSlow = hasManyPrefixes || found.length > QUICK_COMPLETIONS;
  const most = Math.min(MAX_COMPLETIONS, COMPLETIONS_A_PROJECT * projects.length);
  if (isSlow) found = await queryAside(completing(prefixes, most + 1));
  if (found.length > most) return readWhole(termOf(anyOf(prefixes, true), 0));
  const words = found.length === 0 ? prefixes.slice(0, 1) : found.map((row) => row.word);
  return { ...termOf(anyOf(words, false), MAX_CHECKS / words.length), isSlow };
}

/** The projects' runs that may have a step with this id. */
export function stepIdCandidates(id: string, projects: readonly string[]): Term {
  return termOf(anyOf(inEach(projects, [stepIdWord(id)]), false), MAX_CHECKS / projects.length);
}
