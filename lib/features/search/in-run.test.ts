import { expect, test } from "vitest";
import { holdsWords, typedWords } from "./in-run";

const BODY = {
  city: "Zürich と東京, Straße in Łódź",
  greeting: "مَرْحَبًا",
  escaped: String.raw`{"depot": "\u5927\u962a"}`,
  path: String.raw`C:\temp\new`,
  image: "QUJD".repeat(100),
  order: 1042,
};

test.each(["ZURICH 東京", "strasse lodz", "مرحبا", "大阪", String.raw`C:\temp\new`, "1042"])("%s is found", (query) => {
  expect(holdsWords(BODY, typedWords(query))).toBe(true);
});

test.each(["city", "qujd", "zurich paris"])("%s is not found: a key, an encoded file, or one word of two", (query) => {
  expect(holdsWords(BODY, typedWords(query))).toBe(false);
});
