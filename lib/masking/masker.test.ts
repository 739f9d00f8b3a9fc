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
  ["email", '{"to": "', String.raw`jos\u00e9.lima@ex\u00e4mple.com`, '"}'],
  ["email", String.raw`\u003c`, String.raw`ana\u002Bshop\u0040example.com`, String.raw`\u003e`],
  ["email", "('", String.raw`j\xfcrgen@example.com`, "'"],
  ["email", "?q=mail+", "jos%C3%A9%40example.com", "%2C%20then"],
  ["email", "?next=%2F%3Fto%3D", "ana%2540example.com", ""],
  ["email", "<p>", "ana&#64;example.com", "</p>"],
  ["email", "**", String.raw`ana\_lima@example.com`, "**"],
  ["card", String.raw`\\u5361\\u53f7`, "4242424242424242", String.raw`\\u3002`],
  ["card", "cc=", "4242+4242+4242+4242", "&exp=12"],
  ["card", "/pay%20", "4242%204242%204242%204242", ""],
  ["card", "<td>", "4242&nbsp;4242&nbsp;4242&nbsp;4242", "</td>"],
  ["card", "It is ", "4242\u20114242\u20114242\u20114242", "."],
  ["card", "番号は", "４２４２４２４２４２４２４２４２", "です"],
  ["card", "receipt_", "4242_4242_4242_4242", ".pdf"],
  ["card", "It is ", "4242/4242/4242/4242", ", until 12/29"],
  ["card", "It is ", "4242, 4242, 4242, 4242", ", thanks"],
  ["card", "It is ", "3782, 822463, 10005", ", thanks"],
  ["card", "It is ", "4 0 1 2 8 8 8 8 8 8 8 8 1 8 8 1", ", thanks"],
  ["card", "It is ", "3-7-8-2-8-2-2-4-6-3-1-0-0-0-5", ""],
  ["card", "C'est le ", "40 12 88 88 88 88 18 81", " 12 29"],
  ["card", "[caller: until 2029, ", "4242, 4242, 4242, 4242", ", 1229, 123]"],
  ["card", "100%", "4012888888881881", ""],
  ["phone", "?to=", "%2B44+20+7946+0123", "&a=1"],
  ["phone", '"', String.raw`\u002B14155550123`, '"'],
  ["phone", "Ring ", "(415)\u202f555\u20110123", "."],
  ["phone", "", "415-555-0123", "x12"],
  ["phone", "", "0044 20 7946 0123", ""],
  ["phone", "", "+49 30/12345678", ""],
])("a %s after %s is found as %s", (kind, before, text, after) => {
  expect(masker.text(before + text + after)).toBe(`${before}[${kind} removed]${after}`);
});

test("cards between bare commas are masked, also after an encoded file on their line", () => {
  const file = "QUJD".repeat(300);
  for (const before of ["", "id,cards\n7,", "9.99,", `${file},`, `data:image/png;base64,${file}==,`])
    expect(masker.text(`${before}4111111111111111,5555555555554444`)).toBe(`${before}[card removed],[card removed]`);
  for (const text of [`${file}/4111111111111111+A==`, "[0.4111111111111111,-0.5555555555554444,4.111111111111111e-05]"])
    expect(masker.text(text)).toBe(text);
});

test("bare digits are a phone number under a key that says so", () => {
  const given = { user_mobile: 4155550123, tel_no: "4155550123", phone: { number: "4155550123", id: 4155550123 } };
  const mark = "[phone removed]";
  expect(masker.json(given)).toEqual({ user_mobile: mark, tel_no: mark, phone: { number: mark, id: 4155550123 } });
});

test.each([
  "4242 4242 4242 4241",
  "x=100+200+3000 for hotel 1234567 and invoice 0012345678",
  String.raw`100%25 of \u00e9\n%C3%28 in 2024–2025`,
  "order 1234 5678 9012 3456",
  "at 1790000000000 or 2026-11-01 10:00:00, or 01.11.2026 10:00",
  "0.4242424242424242",
  "total,4242,4242,4242,4242",
  "prices: [4100, 4200, 4300, 4440]",
  `ports ${Array.from({ length: 30 }, (_, index) => 5000 + index).join(", ")}`,
  "a4242424242424242ffe0",
  "550e8400-e29b-41d4-a716-446655440000",
  "react@19.1.0, logo@2x.png and @ana",
  "10.120.200.1234 costs +12.50",
  "array([4 0 1 2 8 8 8 8 8 8 8 8 1 8 8 1])",
  "4 0 1 2 8 8 8 8 8 8 8 8 1 8 8 2",
  "7 1 4 0 1 2 8 8 8 8 8 8 8 8 1 8 8 1 5 5 5 5 5 5 5 5 5",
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
    "card 4242_4242_4242_4242 or 4242/4242/4242/4242 or 4242, 4242, 4242, 4242 then",
    "card 4 0 1 2 8 8 8 8 8 8 8 8 1 8 8 1 1 2 2 9 then",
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
