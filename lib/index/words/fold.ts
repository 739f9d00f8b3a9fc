// One spelling for the many ways to type a word.
export const NOT_ASCII = /[^\0-\x7f]/;
/** Scripts that are written without spaces. */
export const UNSPACED =
  "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}ー";
export const EMOJI = "\\p{Extended_Pictographic}|\\p{Regional_Indicator}{2}";

// These would pass for an emoji, or decompose into letters that join the number or word beside them.
const SIGNS = /[№™©®]/g;
// Latin, Greek and Cyrillic accents, and the vowel marks of Hebrew and Arabic. Other scripts' marks are letters.
const ACCENTS = "\\u0300-\\u036f\\u0591-\\u05bd\\u05bf\\u05c1\\u05c2\\u05c4\\u05c5\\u05c7\\u064b-\\u065f\\u0670";
// The styles of an emoji, a soft hyphen, Arabic's stretching stroke, and joiners.
const UNSPOKEN = "\\ufe00-\\ufe0f\\u20e3\\u00ad\\u0640\\u2060\\u200d";
// Thai and Khmer mark where a line may break with a space of no width.
const DROPPED = new RegExp(`[${ACCENTS}${UNSPOKEN}]|\\u200b(?<=[${UNSPACED}].)`, "gu");

/** Of the Arabic, Persian, Devanagari, Bengali and Thai digits. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50];
const UNDECOMPOSED = new Map([
  ...Object.entries({ ß: "ss", ł: "l", ø: "o", đ: "d", ð: "d", þ: "th", æ: "ae", œ: "oe", ı: "i", ς: "σ" }),
  // An apostrophe that counts as a letter, and the letters on which Arabic and Persian keyboards and writers differ.
  ...Object.entries({ "\u02bc": "'", "\u06cc": "\u064a", "\u0649": "\u064a", "\u06a9": "\u0643", "\u0629": "\u0647" }),
  ...ZEROS.flatMap((zero) =>
    Array.from({ length: 10 }, (_, digit) => [String.fromCharCode(zero + digit), String(digit)] as const),
  ),
]);
const ANY_UNDECOMPOSED = new RegExp(`[${[...UNDECOMPOSED.keys()].join("")}]`, "g");

// Normalizing sorts each row of marks in quadratic time. No language has a row this long.
const MAX_MARKS = 64;
const ROW_OF_MARKS = new RegExp(`[\\p{M}\\uff9e\\uff9f]{${MAX_MARKS}}`, "gu");

function normalized(text: string, form: "NFKD" | "NFC"): string {
  return (text.length < MAX_MARKS ? text : text.replace(ROW_OF_MARKS, "$& ")).normalize(form);
}

/** Lower case without accents, as both the index and a query are. */
export function fold(text: string): string {
  if (!NOT_ASCII.test(text)) return text.toLowerCase();
  const bare = normalized(text.replace(SIGNS, " "), "NFKD").toLowerCase().replace(DROPPED, "");
  return normalized(bare, "NFC").replace(ANY_UNDECOMPOSED, (letter) => UNDECOMPOSED.get(letter) ?? letter);
}
