import { expect, test } from "vitest";
import { fold } from "../../index/words/fold";
import { readingsOf } from "../../index/words/readings";
import { WordCollector } from "../../index/words/words";
import { Phrase } from "./phrase";

const PATH = String.raw`C:\Users\tom\taxes.pdf`;

test.each([
  [`no file ${PATH}`, PATH, ["C", String.raw`Users\tom\taxes.pdf`]],
  [`no file ${PATH}`, "taxes", ["taxes"]],
  ["Zürich\nwarehouse", String.raw`Z\u00fcrich\nwarehouse`, ["Zürich", "warehouse"]],
  ["so late😡", "😡", ["😡"]],
  ["love it ❤", "love ❤\ufe0f", ["love", "❤"]],
  ["⚠\ufe0fDamaged", "damaged", ["Damaged"]],
  ["заказ №77123", "77123", ["77123"]],
  ["رقم ٤٥٦٧٨", "45678", ["٤٥٦٧٨"]],
])("%s is found by %s, and quoted as it was written", (stored, q, marked) => {
  const [phrase, collector] = [new Phrase(q), new WordCollector()];
  collector.add(stored);
  expect([...collector.words()]).toEqual(expect.arrayContaining(phrase.indexWords));

  const [likelier = ""] = readingsOf(stored);
  expect(phrase.score(fold(likelier))).toBeGreaterThanOrEqual(1);
  const { text, marks } = phrase.excerpt(likelier);
  expect([text, marks.map(([from, to]) => text.slice(from, to))]).toEqual([stored.replace("\n", " "), marked]);
});

test("a path is quoted whole, though it was typed in another case", () => {
  const { marks } = new Phrase(String.raw`corp\tom\reports`).excerpt("by CORP/Tom/Reports");
  expect(marks).toEqual([[3, 19]]);
});
