import { expect, test } from "vitest";
import type { Step } from "../../outline/tree/step";
import { soughtBy, stepHoldsWords, wordsHeld } from "./in-run";

const BODY = {
  city: "Zürich と東京, Straße in Łódź",
  greeting: "مَرْحَبًا",
  escaped: String.raw`{"depot": "\u5927\u962a"}`,
  path: String.raw`C:\temp\new`,
  image: "QUJD".repeat(100),
  order: 1042,
  said: "I can't log in - write to jo@example.org 😡",
  chinese: "订单还没有到，请退款。订单号A7731",
  code: "a -> {}",
  contents: "Returns..............12",
};

function isFound(query: string): boolean {
  const sought = soughtBy(query);
  return wordsHeld(BODY, sought).length === sought.words.length;
}

test.each(["ZURICH 東京", "strasse lodz", "مرحبا", "大阪", String.raw`C:\temp\new`, "1042"])("%s is found", (query) => {
  expect(isFound(query)).toBe(true);
});

test.each(["city", "qujd", "zurich paris"])("%s is not found: a key, an encoded file, or one word of two", (query) => {
  expect(isFound(query)).toBe(false);
});

test.each([
  "“I can’t log in!”",
  "in – write",
  "<jo@example.org>,",
  "#1042.",
  "「退款,订单」",
  "退款A7731",
  "log😡",
  "temp",
  "{}",
  "Returns..............12",
  String.raw`Z\u00fcrich`,
])("%s is found as it was pasted", (query) => expect(isFound(query)).toBe(true));

test.each(["1.42", "jo@org", "[]", "log😀", "(paris"])("%s is not found", (query) => {
  expect(isFound(query)).toBe(false);
});

test("a step may have one word in its name, one in its prompt and one in its answer", () => {
  const step = { id: "s1", kind: "tool", name: "lookup", subject: "lookup" } as Step;
  const sought = soughtBy("lookup parcel lost");
  const [asked, answered] = [wordsHeld("my parcel", sought), wordsHeld("it is lost", sought)];
  expect(stepHoldsWords(step, sought, [...asked, ...answered])).toBe(true);
  expect(stepHoldsWords(step, sought, [...asked, ...asked])).toBe(false);
});
