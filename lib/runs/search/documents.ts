// The search index holds each run's distinct words, a document for each commit, with no positions and no text.
// A word's first letter says which level may find it, so a query below bodies never touches the others.
import { dialect, type Tx } from "../../db/client";
import { insertRows, join, sql, type Sql } from "../../db/sql";
import { reaches, type Level } from "../../levels/level";
import { wordsOf } from "./words";

const NAMES = "n";
const BODIES = "b";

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

export function documentTexts(names: ReadonlySet<string>, bodies: ReadonlySet<string>): string[] {
  const words = [...names].map((word) => NAMES + word);
  for (const word of bodies) if (!names.has(word)) words.push(BODIES + word);
  const texts: string[] = [];
  for (let from = 0; from < words.length; from += DOCUMENT_WORDS)
    texts.push(words.slice(from, from + DOCUMENT_WORDS).join(" "));
  return texts;
}

function documentId(runKey: number, number: number): bigint {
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
  await tx.$executeRaw`DELETE FROM "Search" WHERE "rowid" BETWEEN ${documentId(runKey, 0)} AND ${documentId(runKey, LAST_NUMBER)}`;
}

function runsWithWord(word: string, level: Level): Sql {
  const terms = reaches(level, "bodies") ? [NAMES + word, BODIES + word] : [NAMES + word];
  // Words are letters and digits alone, so they need no escaping in either query language.
  const condition =
    dialect() === "sqlite"
      ? sql`"Search" MATCH ${terms.map((term) => `"${term}"*`).join(" OR ")}`
      : sql`"words" @@ ${terms.map((term) => `'${term}':*`).join(" | ")}::tsquery`;
  return sql`SELECT "rowid" >> ${Number(NUMBER_BITS)} FROM "Search" WHERE ${condition}`;
}

/** A condition on the "Run" table: every word of the query begins a word that the level shows. */
export function matchesQuery(query: string, level: Level): Sql {
  const words = wordsOf(query);
  if (words.length === 0) return sql`1 = 0`;
  return sql`"Run"."key" IN (${join(
    words.map((word) => runsWithWord(word, level)),
    " INTERSECT ",
  )})`;
}
