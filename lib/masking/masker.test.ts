import fc from "fast-check";
import { expect, test } from "vitest";
import { Masker } from "./masker";

const masker = new Masker({ kinds: ["cards", "emails", "phones"], patterns: [] });

const MASKED = {
  card: ["4242424242424242", "4242 4242 4242 4242", "5555-5555-5555-4444", "3782 822463 10005", "4222222222222"],
  email: ["ana@example.com", "ana.o'neil+shop@mail.example.co.uk", "jürgen@bücher.example", "ana%40example.com"],
  phone: ["+44 20 7946 0123", "+14155550123", "(415) 555-0123", "415-555-0123", "020 7946 0123", "06 12 34 56 78"],
};

test.each(Object.entries(MASKED).flatMap(([kind, texts]) => texts.map((text) => [text, kind])))(
  "%s is a %s",
  (text, kind) => {
    for (const [before, after] of [
      ["", ""],
      ["Use ", "."],
      ['{"a":"', '"}'],
      ["one\\n", "\\ntwo"],
      ["番号は", "です"],
    ])
      expect(masker.text(before + text + after)).toBe(`${before}[${kind} removed]${after}`);
  },
);

test.each([
  "4242 4242 4242 4241",
  "order 1234 5678 9012 3456",
  "at 1790000000000 or 2026-11-01 10:00:00, or 01.11.2026 10:00",
  "0.4242424242424242",
  "a4242424242424242ffe0",
  "550e8400-e29b-41d4-a716-446655440000",
  "react@19.1.0, logo@2x.png and @ana",
  "10.120.200.1234 costs +12.50",
])("%s stays", (text) => expect(masker.text(text)).toBe(text));

test("numbers and keys in JSON are masked, and no value is lost", () => {
  const given = {
    card: 4242424242424242,
    phone: "4155550123",
    count: 4155550123,
    "a@example.com": 1,
    "b@example.com": 2,
  };
  expect(masker.json(given)).toEqual({
    card: "[card removed]",
    phone: "[phone removed]",
    count: 4155550123,
    "[email removed] 4": 1,
    "[email removed] 5": 2,
  });
});

test("however a text is split, its pieces show a start of the masked whole", () => {
  const word = fc.constantFrom(
    ...Object.values(MASKED).flat(),
    "phone: 4155550123",
    "and",
    "so it goes on for a while",
  );
  const property = fc.property(fc.array(word, { maxLength: 30 }), fc.integer({ min: 1, max: 9 }), (words, size) => {
    const text = words.join(", ");
    let [shown, held] = ["", ""];
    for (let at = 0; at < text.length; at += size) {
      const piece = masker.piece(held + text.slice(at, at + size));
      [shown, held] = [shown + piece.shown, piece.held];
    }
    expect(shown + masker.text(held)).toBe(masker.text(text));
  });
  fc.assert(property, { seed: 19, numRuns: 60 });
});

test("a pattern that would backtrack for ever ends, and every match in a long text is found", () => {
  const own = new Masker({ kinds: [], patterns: ["(a+)+$", String.raw`ACC-\d{6}`] });
  const endless = `${"a ".repeat(10)}${"a".repeat(500)}!`;
  expect(own.text(endless)).toBe(endless);
  expect(own.text("see ACC-204816. ".repeat(500))).toBe("see [text removed]. ".repeat(500));
});
