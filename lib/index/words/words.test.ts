import fc from "fast-check";
import { expect, test } from "vitest";
import { MAX_PAYLOAD_WORDS, WordCollector, wordsOf } from "./words";

function indexed(value: Parameters<WordCollector["add"]>[0]) {
  const collector = new WordCollector();
  collector.add(value);
  return [...collector.words()];
}

test.each([
  ["Zürich, STRAẞE—Łódź", ["zurich", "strasse", "lodz"]],
  ["東京都 is big", ["東京", "京都", "都", "is", "big"]],
  ["مَرْحَبًا", ["مرحبا"]],
  ["हिन्दी text", ["हिन्दी", "text"]],
  ["ＧＰＴ-４o İstanbul ΟΔΟΣ", ["gpt", "4o", "istanbul", "οδοσ"]],
  ["a\0b", ["a", "b"]],
])("the index and a query split %s alike", (text, words) => {
  expect(wordsOf(text)).toEqual(words);
  expect(indexed(text)).toEqual(words);
});

test("JSON inside a string is indexed decoded, and keys and encoded media are left out", () => {
  const image = `data:image/png;base64,${"iVBORw0KGgo+AAA/".repeat(100)}`;
  expect(indexed({ key: [String.raw`"\u6771\u4eac\nline"`, image] })).toEqual([
    "東京",
    "京",
    "line",
    "data",
    "image",
    "png",
    "base64",
  ]);
});

test("the index has a query's words for any texts, whatever it has scanned before", () => {
  const piece = fc.oneof(
    fc.constantFrom(" ", ", ", "-", "Aa", "BB", "é", "東京", "x".repeat(23)),
    fc.string({ unit: "binary", maxLength: 3 }).filter((text) => !text.includes("\\")),
  );
  const texts = fc.array(fc.array(piece).map((pieces) => pieces.join("")));
  fc.assert(
    fc.property(texts, (given) => {
      expect(new Set(indexed(given))).toEqual(new Set(given.flatMap(wordsOf)));
    }),
    { seed: 7, numRuns: 500 },
  );
});

test("more words than the scanner remembers are all indexed, and none across two texts", () => {
  const texts = Array.from({ length: 40_000 }, (_, at) => `word${at}`);
  expect([indexed(texts), indexed(texts)]).toEqual([texts, texts]);
});

test("a dump of ids is indexed up to the limit, after the short texts beside it", () => {
  const dump = Array.from({ length: 2 * MAX_PAYLOAD_WORDS }, (_, at) => `id${at}`).join(" ");
  const words = indexed({ request: dump, response: "refund approved" });
  expect([words.length, words.slice(0, 3)]).toEqual([MAX_PAYLOAD_WORDS, ["refund", "approved", "id0"]]);
});
