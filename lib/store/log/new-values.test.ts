import fc from "fast-check";
import { expect, test } from "vitest";
import { findCopies } from "./delta";
import { newValues } from "../../index/words/new-values";
import { WordCollector } from "../../index/words/words";

function wordsIn(...values) {
  const collector = new WordCollector();
  for (const value of values) collector.add(value);
  return collector.words();
}

function addedBy(later, earlier) {
  const [bytes, base] = [later, earlier].map((value) => Buffer.from(JSON.stringify(value)));
  return newValues(bytes, findCopies(bytes, [{ id: 0, bytes: base }]));
}

const prose = (name: string) => Array.from({ length: 100 }, (_, at) => `${name}${at}`).join(" ");

test("of a history only the new message and the edges of the old are given, without their keys", () => {
  const history = [{ role: "system", content: prose("rule") }];
  const later = { request: [...history, { role: "user", content: 'Say "hi"\n', order: 12345 }] };
  expect(addedBy(later, { request: history })).toEqual(["system", " rule99", "user", 'Say "hi"\n', 12345]);
});

test("a payload that repeats nothing is taken whole", () => {
  expect(addedBy({ request: prose("a") }, { request: prose("b") })).toBeNull();
});

test("the new values and the earlier payload have every word of the later one, wherever it was edited", () => {
  const piece = fc.constantFrom(" ", ",", '"', "\\", "\n", "é", "東京", "ab", "7", ":", "\\u00e9");
  const edit = fc.record({ at: fc.nat(3000), cut: fc.nat(20), text: fc.array(piece).map((pieces) => pieces.join("")) });
  fc.assert(
    fc.property(fc.array(edit, { maxLength: 3 }), fc.boolean(), (edits, isQuoted) => {
      const before = `${prose("one")}\n"${prose("two")}"\\${prose("three")}`;
      const after = edits.reduce(
        (text, { at, cut, text: put }) => text.slice(0, at) + put + text.slice(at + cut),
        before,
      );
      const [earlier, later] = [before, after].map((content) => ({
        request: isQuoted ? JSON.stringify([{ content }]) : [{ content }],
      }));
      const added = addedBy(later, earlier);
      expect(added).not.toBeNull();
      expect([...wordsIn(earlier, added)].sort()).toEqual([...wordsIn(earlier, later)].sort());
    }),
    { seed: 16, numRuns: 200 },
  );
});

test("a new value is told from structure after any history, however its strings end and the JSON is laid out", () => {
  const text = fc.array(fc.constantFrom(" ", ",", ":", "[", "{", '"', "\\", "a")).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(fc.array(text, { size: "medium" }), fc.constantFrom(0, 2), (texts, indent) => {
      const history = [prose("rule"), ...texts, ...Array(100).fill(texts.at(-1) ?? "")];
      const [base, bytes] = [history, [...history, "fresh news", 12345]].map((request) =>
        Buffer.from(JSON.stringify({ request }, null, indent)),
      );
      const added = newValues(bytes, findCopies(bytes, [{ id: 0, bytes: base }]));
      expect(added?.slice(-2)).toEqual(["fresh news", 12345]);
    }),
    { seed: 16, numRuns: 200 },
  );
});
