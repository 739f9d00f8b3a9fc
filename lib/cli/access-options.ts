import { Argument, InvalidArgumentError, Option } from "commander";
import { endDate } from "../access/secret";
import { LEVELS, type Level } from "../levels/level";
import { print, printable } from "./output";

export type LevelWord = Level | "none";

export const LEVEL_CHOICES = [...LEVELS, "none"];

export function levelOfWord(word: LevelWord): Level | null {
  return word === "none" ? null : word;
}

export function levelArgument(): Argument {
  return new Argument("<level>").choices(LEVEL_CHOICES);
}

export function untilOption(): Option {
  return new Option("--until <time>", "when it ends: an ISO 8601 time, or a date for its start in UTC").argParser(
    (text) => {
      const parsed = endDate.safeParse(text);
      if (parsed.success) return parsed.data;
      throw new InvalidArgumentError(`It ${parsed.error.issues[0]?.message}.`);
    },
  );
}

/** A row a line with tabs between the cells, for `cut` and `column -t`. */
export function printRows(header: readonly string[], rows: readonly (string | null)[][]): Promise<void> {
  return print([header, ...rows].map((row) => `${printable(row.map((cell) => cell || "-").join("\t"))}\n`).join(""));
}
