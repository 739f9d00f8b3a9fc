import { expect, test } from "vitest";
import { WordCollector, wordsOf } from "./words";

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
