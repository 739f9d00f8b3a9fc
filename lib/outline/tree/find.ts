import { isExactNumber, type Json } from "../../json/value";
import { labelOf, type Step } from "./step";

const ENCODED = /^(data:[^,]{0,100},)?[A-Za-z0-9+/]{256}/;

function folded(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}

export function wordsOf(query: string): string[] {
  return folded(query).split(/\s+/).filter(Boolean);
}

function collect(value: Json | undefined, texts: string[]): string[] {
  if (typeof value === "string") texts.push(ENCODED.test(value) ? "" : value);
  else if (typeof value === "number") texts.push(String(value));
  else if (isExactNumber(value)) texts.push(value.text);
  else if (typeof value === "object" && value !== null) for (const child of Object.values(value)) collect(child, texts);
  return texts;
}

/** Whether every word is somewhere among the values, ignoring case, accents and encoded files. */
export function holdsWords(value: Json | undefined, words: readonly string[]): boolean {
  const text = folded(collect(value, []).join("\n"));
  return words.every((word) => text.includes(word));
}

/** Looks in what the outline holds of a step, which is all but its payloads. */
export function stepHoldsWords(step: Step, words: readonly string[]): boolean {
  return (
    (words.length === 1 && folded(step.id) === words[0]) ||
    holdsWords([labelOf(step), step.subject, step.error, step.text], words)
  );
}
