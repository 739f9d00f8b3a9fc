// Which names the site shows below `bodies`, by their shape. A name that a client declares for an agent, a model, a
// tool or a graph node is an identifier. A span's or a run's own name is free-form, and so may be content.
import { hasPlainShape } from "./plain-string";

const MAX_LENGTH = 200;
const MAX_REMEMBERED = 4096;

const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}]/u;
const ADDRESSES = [
  /:\/\/|\b(?:www\.|mailto:|localhost\b)/i,
  /[^\s@]@[^\s@]+\.\p{L}{2}/u,
  /[a-z\d]\.(?:com|net|org|edu|gov|io|internal|local|lan|corp|co\.[a-z]{2}|de|fr|uk|nl|jp|cn|ru|eu)(?![\w.-])/i,
  /\d\.\d{1,3}\.\d{1,3}\.\d/,
  /(?:[\da-f]{1,4}:){4}|[\da-f]{4}::[\da-f]{1,4}\b/i,
  /\d \p{L}[\p{L} ]* (?:street|st|road|rd|avenue|ave|lane|boulevard|blvd)\b/iu,
];
const KEY_PREFIX =
  /(?:^|[^a-z\d])(?:gsk_|lsv2_(?:pt|sk)_|ls__|rg[a-z]_|r8_|xai-|pplx-|nvapi-|tvly-|csk-|fw_|pcsk_)[\w-]{16}/i;
const FILE_NAME =
  /.\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|txt|md|csv|tsv|jsonl?|xml|ya?ml|toml|ini|env|log|html?|eml|msg|png|jpe?g|gif|webp|svg|tiff?|heic|dcm|mp[34]|wav|m4a|mov|zip|tar|t?gz|7z|rar|parquet|sql|sqlite|db|pem|key|py|ipynb|[cm]?[jt]sx?|java|rb|rs|go|sh|cs|cpp|php)$/i;
const SINGLE_IDENTIFIER = /^[\w$][\w$.:<>,-]*$/;
const DATE = /(?<!\d)20\d\d-?(?:0[1-9]|1[0-2])-?[0-3]\d(?!\d)/g;

/** The fewest digits in a row that make a long number. Models have versions, and declared names have dates. */
const LONG_NUMBER = { model: 9, declared: 7, freeForm: 6 };

export type NameKind = keyof typeof LONG_NUMBER;

function holdsLongNumber(text: string, digits: number): boolean {
  const numbers = text.match(/\p{Nd}(?:[ .,_/()-]{0,2}\p{Nd})*/gu) ?? [];
  return numbers.some((number) => number.replace(/\P{Nd}/gu, "").length >= digits);
}

/** Words seldom change between digits and letters, or between the cases, as often as random text does. */
function holdsRandomText(text: string): boolean {
  const runs = text.match(/[a-z\d]{20,}/gi) ?? [];
  return runs.some((run) => {
    const pieces = run.match(/\d+|[A-Z]+[a-z]*|[a-z]+/g) ?? [];
    return run.length / pieces.length < 3.5 || /^[\da-f]+$/i.test(run);
  });
}

/** Whether text begins as some service's keys do. Ids are random too, so for them this is all that can be asked. */
export function hasKeyPrefix(text: string): boolean {
  return KEY_PREFIX.test(text) && /\d|[a-z][A-Z]/.test(text.slice(text.search(KEY_PREFIX) + 5));
}

function isPathOrLogin(word: string, kind: NameKind): boolean {
  if (word === "/") return false;
  if (word.includes("\\") || word.startsWith("~")) return true;
  if (word.includes("/") && kind !== "model" && (FILE_NAME.test(word) || word.split("/").length > 2)) return true;
  // provevi's rules know ASCII alone.
  return !hasPlainShape(word.replace(/^[^\w./]+(?=.)/, "").replace(/[^\w.:/@+-]/g, "+"));
}

function judge(name: string, kind: NameKind): boolean {
  const words = name.split(/\s+/).filter(Boolean);
  if (words.length === 0 || UNPRINTABLE.test(name)) return false;
  if (kind === "freeForm" && (!SINGLE_IDENTIFIER.test(name) || FILE_NAME.test(name))) return false;
  return !(
    ADDRESSES.some((shape) => shape.test(name)) ||
    words.some((word) => isPathOrLogin(word, kind)) ||
    holdsLongNumber(kind === "freeForm" ? name : name.replace(DATE, "date"), LONG_NUMBER[kind]) ||
    hasKeyPrefix(name) ||
    holdsRandomText(name)
  );
}

const verdicts: Record<NameKind, Map<string, boolean>> = { model: new Map(), declared: new Map(), freeForm: new Map() };

/** Whether a name of this kind may show below `bodies`. */
export function isIdentifier(name: unknown, kind: NameKind): name is string {
  if (typeof name !== "string" || name.length > MAX_LENGTH) return false;
  const known = verdicts[kind];
  let verdict = known.get(name);
  if (verdict === undefined) {
    if (known.size >= MAX_REMEMBERED) known.clear();
    known.set(name, (verdict = judge(name, kind)));
  }
  return verdict;
}
