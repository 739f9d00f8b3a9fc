import { Refusal } from "../errors/refusal";

export const LEVELS = ["names", "usage", "bodies"] as const;

export type Level = (typeof LEVELS)[number];

export function isLevel(value: unknown): value is Level {
  return LEVELS.includes(value as Level);
}

/** Whether someone at `level` sees all that `needed` shows. Null is no access. */
export function reaches(level: Level | null, needed: Level): boolean {
  return level !== null && LEVELS.indexOf(level) >= LEVELS.indexOf(needed);
}

export function lowerOf(left: Level | null, right: Level | null): Level | null {
  if (left === null || right === null) return null;
  return reaches(left, right) ? right : left;
}

export function higherOf(left: Level | null, right: Level | null): Level | null {
  return right === null || reaches(left, right) ? left : right;
}

/** For callers without types: anything that is not a level is refused. */
export function checkedLevel(value: unknown): Level {
  if (isLevel(value)) return value;
  throw new Refusal(400, "bad_level", `"${String(value)}" is not a level. Use one of ${LEVELS.join(", ")}.`);
}
