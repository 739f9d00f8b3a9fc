// A filter on scores: NAME, NAME=VALUE, or NAME with <, <=, > or >= and a number.
import type { Level } from "../../levels/level";

const FORM = /^(?:"((?:[^"]|"")+)"|(.*?))\s*(?:(<=|>=|=|<|>)\s*(.*))?$/s;
const WORDS: Record<string, number> = { true: 1, yes: 1, false: 0, no: 0 };

/** With a name after it, it sorts by the mean of that score. */
export const BY_SCORE = "score.";

export interface ScoreCondition {
  name: string;
  /** Undefined where any value will do. */
  operator?: "=" | "<" | "<=" | ">" | ">=";
  /** Yes is 1 and no is 0. Null where the value can only be a label. */
  number: number | null;
  label: string;
}

export function scoreConditionOf(text: string): ScoreCondition {
  const [, quoted, bare = "", operator, label = ""] = FORM.exec(text.trim()) ?? [];
  const word = label.toLowerCase();
  const number = Object.hasOwn(WORDS, word) ? (WORDS[word] as number) : label === "" ? NaN : Number(label);
  return {
    name: quoted?.replaceAll('""', '"') ?? bare,
    operator: operator as ScoreCondition["operator"],
    number: Number.isFinite(number) ? number : null,
    label,
  };
}

/** The filter for a score, or for one value of it. A name that holds an operator is quoted as in CSV. */
export function scoreFilterOf(name: string, value?: string): string {
  const written = /^"|[<=>]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name;
  return value === undefined ? written : `${written}=${value}`;
}

export function isScoreCondition(text: string): boolean {
  const { name, operator, number, label } = scoreConditionOf(text);
  return name !== "" && (operator === undefined || number !== null || (operator === "=" && label !== ""));
}

export function levelOfScoreCondition(text: string): Level {
  const { operator, number } = scoreConditionOf(text);
  return operator !== undefined && number === null ? "bodies" : "usage";
}
