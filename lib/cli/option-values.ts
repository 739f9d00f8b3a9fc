import { InvalidArgumentError } from "commander";

export function parseDays(text: string): number {
  if (/^\d{1,5}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number of days, or 0 for no limit.");
}

/** For an option that gives a whole list: repeated, with commas, or as `none`. */
export function withItems(text: string, earlier: string[] = []): string[] {
  return text === "none" ? [] : [...earlier, ...text.split(",")];
}
