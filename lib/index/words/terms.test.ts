// What a term reads shows in how long a search takes, so it must read nothing of a project that was not asked for.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { database, transaction } from "../../db/client";
import { insertRows, query, sql } from "../../db/sql";
import { documentTexts, insertDocuments, stepIdCandidates, wordTerm } from "./documents";
import type { Term } from "./term";
import { labelTerm } from "./terms";

const folder = mkdtempSync(path.join(tmpdir(), "runglass-test-"));
vi.stubEnv("RUNGLASS_DATA", folder).stubEnv("DATABASE_URL", "");
afterAll(() => rmSync(folder, { recursive: true }));

beforeAll(async () => {
  const secrets = new Set(Array.from({ length: 500 }, (_, at) => `secret${at}`));
  const [words = ""] = documentTexts("Sales", new Set(["lookup"]), secrets, ["00f067aa0ba902b7"]);
  await query(await database(), sql`PRAGMA foreign_keys = OFF`);
  await transaction(async (tx) => {
    await insertDocuments(tx, [{ runKey: 7, number: 0, words }]);
    await insertRows(tx, "Label", [{ runKey: 7, project: "Sales", kind: "user", value: "buyer" }]);
  });
});

async function keysOf(term: Term) {
  return (await query<{ runKey: number }>(await database(), term.keys())).map(({ runKey }) => Number(runKey));
}

test.each<[string, (projects: string[]) => Term | Promise<Term>]>([
  ["a name", (projects) => wordTerm(["lookup"], "names", projects)],
  ["a word", (projects) => wordTerm(["secret499"], "bodies", projects)],
  ["the start of some words", (projects) => wordTerm(["secret1"], "bodies", projects)],
  ["the start of very many", (projects) => wordTerm(["secret"], "bodies", projects)],
  ["a step's id", (projects) => stepIdCandidates("00f067aa0ba902b7", projects)],
  ["a label", (projects) => labelTerm(["user"], ["buyer"], projects)],
])("%s is read in its own project alone", async (_, termIn) => {
  expect(await keysOf(await termIn(["Sales"]))).toEqual([7]);
  const elsewhere = await termIn(["sales", "default"]);
  expect(await keysOf(elsewhere)).toEqual([]);
  expect(elsewhere.isSlow ?? false).toBe(false);
});
