// Card numbers, email addresses and phone numbers. No pattern here reads more than a few hundred characters at a place.
import type { Finding, Rule } from "./finding";
import { MARKS } from "./marks";

/** Where `pattern` matches, and `lengthOf` takes some of the match. */
function ruleFor(pattern: RegExp, mark: string, lengthOf: (match: string, text: string, at: number) => number): Rule {
  return (text) => {
    const found: Finding[] = [];
    pattern.lastIndex = 0;
    for (let match; (match = pattern.exec(text)) !== null;) {
      const length = lengthOf(match[0], text, match.index);
      if (length > 0) found.push({ start: match.index, end: match.index + length, mark });
      pattern.lastIndex = match.index + Math.max(1, length);
    }
    return found;
  };
}

const digitsOf = (text: string): string => text.replace(/\D/g, "");

/** By its issuer's first digits, its length and Luhn's check digit. */
export function isCardNumber(digits: string): boolean {
  if (!/^(?:2[2-7]\d{14,17}|3\d{13,18}|4\d{12}|[4-6]\d{15,18})$/.test(digits)) return false;
  const weighed = [...digits].reverse().map((digit, place) => Number(digit) * (place % 2 === 0 ? 1 : 2));
  return weighed.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0;
}

// Not the decimals of a number, nor a stretch of a hash. Transcribed speech has commas with spaces, and CSV has none.
const CARD =
  /[2-6](?<!(?:\d|\b\d{1,3}\.|[\da-f]{4}).)\d{3}(?:\d{9,15}|(?:[\s.+_/-]{1,3}\d{4}){2}[\s.+_/-]{1,3}\d{1,4}(?:[ -]\d{3})?|(?:, \d{4}){3}|, \d{6}, \d{4,5}|[\s.+_/-]\d{6}[\s.+_/-]\d{4,5})(?!\d|[\da-f]{4})/g;

// More than a card that is said twice has beside it.
const LIST_NEIGHBOURS = 5;
const LIST_BEFORE = /(?<=(\[?)((?:\d{4,6}, ){0,5}))/y;
const LIST_AFTER = /((?:, \d{4,6}){0,5})(\]?)/y;

/** One in ten stretches of a list of prices or ports has a card's check digit. */
function isInList(text: string, start: number, end: number): boolean {
  [LIST_BEFORE.lastIndex, LIST_AFTER.lastIndex] = [start, end];
  const [, opens, before = ""] = LIST_BEFORE.exec(text) ?? [];
  const [, after = "", closes] = LIST_AFTER.exec(text) ?? [];
  return (opens === "[" && closes === "]") || (before + after).split(",").length > LIST_NEIGHBOURS;
}

const groupedCards = ruleFor(CARD, MARKS.cards, (match, text, at) => {
  if (match.includes(",") && isInList(text, at, at + match.length)) return 0;
  // A last group of three is more often the security code than part of the number.
  const number = [match, match.replace(/[ -]\d{3}$/, "")].find((form) => isCardNumber(digitsOf(form)));
  return number?.length ?? 0;
});

// Digit by digit or in pairs, perhaps with its date and code. A longer row, or one in brackets, is a list.
const DICTATED_CARD = /[2-6](?<![\w[].|\d[ .-].)(?:(?:[ -]\d){14,22}|\d(?:[ -]\d\d){7,10})(?![ -]?\d)/g;
const FIRST_DIGITS = [/^(?:\D?\d){16}/, /^(?:\D?\d){15}/];

const dictatedCards = ruleFor(DICTATED_CARD, MARKS.cards, (match) => {
  const forms = FIRST_DIGITS.map((first) => first.exec(match)?.[0] ?? "");
  return forms.find((form) => isCardNumber(digitsOf(form)))?.length ?? 0;
});

export const cards: Rule = (text, isOpen) => [...groupedCards(text, isOpen), ...dictatedCards(text, isOpen)];

// Scripts that are written without spaces count only where no other letter stands before the sign.
const SPACED = String.raw`\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{M}\d`;
const LOCAL_PART = new RegExp(String.raw`(?<=([${SPACED}._%+'-]{1,64})|(\p{L}{1,16}))`, "uy");
const DOMAIN = new RegExp(String.raw`(?:[${SPACED}-]{1,63}\.){1,6}(?!\d)[${SPACED}]{2,24}`, "uy");
const SCALED_IMAGE = /^\dx\.\w+$/;

export const emails: Rule = (text) => {
  const found: Finding[] = [];
  for (const { index } of text.matchAll(/@/g)) {
    LOCAL_PART.lastIndex = index;
    DOMAIN.lastIndex = index + 1;
    const domain = DOMAIN.exec(text)?.[0];
    const before = domain === undefined || SCALED_IMAGE.test(domain) ? null : LOCAL_PART.exec(text);
    const local = (before?.[1] ?? before?.[2] ?? "").replace(/^['.]+/, "");
    if (local === "") continue;
    found.push({ start: index - local.length, end: DOMAIN.lastIndex, mark: MARKS.emails });
  }
  return found;
};

const PHONE_START = String.raw`(?<![\w+]|\w[./-]|\d:)`;
const PHONE_FORMS = [
  String.raw`\+[1-9](?:[ ./()-]{0,2}\d){7,14}`,
  String.raw`00[1-9]\d{0,2} \d(?:[ ./-]?\d){6,11}`,
  String.raw`(?:1[ .-])?(?:\(\d{3}\)[ -]?|\d{3}[ .-])\d{3}[ .-]\d{4}`,
  String.raw`\(?0[1-9]\d{0,3}\)?(?:[ ./-]?\d){6,9}`,
];
const PHONE = new RegExp(String.raw`(?=[\d+(])${PHONE_START}(?:${PHONE_FORMS.join("|")})(?!(?!x\d)\w|[.:-]\d)`, "g");
const NO_PHONE = /^\+\d+\.\d+$|^\d\d[./-]\d\d[./-]\d{4}/;
const PHONE_WORD = String.raw`(?:phone|(?<![a-z])(?:(?:tel|fax)(?![a-z])|mobile|msisdn|whatsapp)|\bcall (?:me|us|back))`;
const PHONE_DIGITS = String.raw`\(?\d(?:[ .()-]{0,2}\d){6,14}`;
const NAMED_PHONE = new RegExp(String.raw`(${PHONE_WORD}[^\d\n(+]{0,16})(${PHONE_DIGITS})(?!\w|:\d)`, "gi");
const PHONE_KEY = new RegExp(PHONE_WORD, "i");
const BARE_PHONE = new RegExp(`^${PHONE_DIGITS}$`);
const DATE = /^\d{4}-\d\d-\d\d/;

const shapedPhones = ruleFor(PHONE, MARKS.phones, (match) =>
  digitsOf(match).length < (match.startsWith("+") ? 8 : 10) || NO_PHONE.test(match) ? 0 : match.length,
);

/** Bare digits may be any number, so they count only after a word such as "phone". */
export const phones: Rule = (text, isOpen) => {
  const found = shapedPhones(text, isOpen);
  for (const { 0: whole, 2: number = "", index } of text.matchAll(NAMED_PHONE)) {
    const end = index + whole.length;
    if (!DATE.test(number)) found.push({ start: end - number.length, end, mark: MARKS.phones });
  }
  return found;
};

export function isPhoneMember(key: string, value: string): boolean {
  return BARE_PHONE.test(value) && !DATE.test(value) && PHONE_KEY.test(key);
}
