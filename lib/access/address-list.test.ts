import { expect, test } from "vitest";
import { readAddressList } from "./address-list";

const BOTH = ["finance@example.com", "support@example.org"];

test.each([
  ["a column", "finance@example.com\r\nsupport@example.org\r\n\r\n"],
  ["a typed list", "finance@example.com, support@example.org."],
  ["a mail's recipients", '"Desk, Finance" <Finance@Example.com>; Support <support@example.org>'],
  ["quoted recipients", "'finance@example.com' <finance@example.com>; ‘support@example.org’"],
  ["rows of a spreadsheet", 'Finance desk\tfinance@example.com\t12\n"Support";"support@example.org";"3"'],
  ["links from a chat", "• [finance@example.com](mailto:finance@example.com)\n- <mailto:support@example.org|support>"],
  ["invisible marks", "\uFEFF\u202Afinance@example.com\u202C\u00A0support@\u200Bexample.org"],
  ["full-width punctuation", "finance@example.com，support@example.org。"],
  ["repeats", "finance@example.com support@example.org FINANCE@example.com"],
])("reads %s", (_, text) => {
  expect(readAddressList(text)).toEqual({ addresses: BOTH, skipped: [] });
});

test("keeps the marks that belong to an address", () => {
  expect(readAddressList("l’accueil+ops@mail.example.co.uk, bu\u0308ro@example.de").addresses).toEqual([
    "l'accueil+ops@mail.example.co.uk",
    "büro@example.de",
  ]);
});

test("reports the lines that hold no address", () => {
  expect(readAddressList("Name,Email\nFinance,finance@example.com\nLegal,\n,,").skipped).toEqual([
    "Name,Email",
    "Legal,",
  ]);
});

test.each([
  "support@example,org",
  "support @example.org",
  "support@example. org",
  "a@example.orgb@example.org",
  "a/b@example.org",
])("refuses %s, and names its line", (broken) =>
  expect(() => readAddressList(`finance@example.com\n${broken}`)).toThrow(/on line 2 is not a whole/),
);

test("refuses a list that is empty or too long", () => {
  expect(() => readAddressList("Name,Email")).toThrow(/no email address/);
  expect(() => readAddressList(Array.from({ length: 501 }, (_, n) => `desk${n}@example.com`).join())).toThrow(
    /at most 500/,
  );
});
