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
  ["⚠\ufe0fDamaged box😡 🇩🇪 1\ufe0f\u20e3", ["⚠", "damaged", "box", "😡", "🇩🇪", "1"]],
  ["Rück\u00aderstattung one\u200btwo", ["ruckerstattung", "one", "two"]],
  ["ขอ\u200bยก", ["ขอ", "อย", "ยก", "ก"]],
  ["№77123 Acme™ п\u02bcять", ["77123", "acme", "п", "ять"]],
  ["٤٥٦٧٨ ۹۰ १२ ๑๒", ["45678", "90", "12"]],
  ["طلبـــي", ["طلبي"]],
  ["\u06a9\u06cc \u0643\u064a \u0643\u0649", ["\u0643\u064a"]],
  ["בית־ספר", ["בית", "ספר"]],
  ["a\0b", ["a", "b"]],
])("the index and a query split %s alike", (text, words) => {
  expect(wordsOf(text)).toEqual(words);
  expect(indexed(text)).toEqual(words);
});

test("a path or an account keeps the letters that could be escapes", () => {
  expect(indexed(String.raw`C:\Users\tom\reports.pdf CORP\nadia {"in":"D:\\temp"}`)).toEqual(
    expect.arrayContaining(["tom", "reports", "nadia", "temp"]),
  );
  expect(indexed(String.raw`one\nTwo\n\nthree`)).toEqual(["one", "two", "three"]);
});

test("JSON inside a string is indexed decoded, and keys and encoded media are left out", () => {
  const image = `data:image/png;base64,${"iVBORw0KGgo+AAA/".repeat(100)}`;
  expect(indexed({ key: [String.raw`"\u6771\u4eac\nLine"`, image] })).toEqual([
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
