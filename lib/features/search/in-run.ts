// Finding within one run, in the browser. It reads text as the list's search does, so what found the run finds the step.
import { isExactNumber, type Json } from "../../json/value";
import { labelOf, type Step } from "../../outline/tree/step";
import { fold, readable } from "../../index/words/words";

export function typedWords(query: string): string[] {
  return fold(readable(query)).split(/\s+/).filter(Boolean);
}

function collect(value: Json | undefined, texts: string[]): string[] {
  if (typeof value === "string") texts.push(readable(value));
  else if (typeof value === "number") texts.push(String(value));
  else if (isExactNumber(value)) texts.push(value.text);
  else if (typeof value === "object" && value !== null) for (const child of Object.values(value)) collect(child, texts);
  return texts;
}

/** Whether every word is somewhere among the values, ignoring case, accents and encoded files. */
export function holdsWords(value: Json | undefined, words: readonly string[]): boolean {
  const text = fold(collect(value, []).join("\n"));
  return words.every((word) => text.includes(word));
}

/** Looks in what the outline holds of a step, which is all but its payloads. */
export function stepHoldsWords(step: Step, words: readonly string[]): boolean {
  return (
    (words.length === 1 && fold(step.id) === words[0]) ||
    holdsWords([labelOf(step), step.subject, step.error, step.text], words)
  );
}
