// The options of `project set` that say what is stored.
import { Option } from "commander";
import { OPERATOR } from "../access/viewer";
import { validate } from "../errors/validate";
import { LEVELS, type Level } from "../levels/level";
import { counted } from "../outline/counted";
import { parseDays, withItems } from "./option-values";
import { tell } from "./output";

export interface KeepingOptions {
  store?: Level;
  bodiesDays?: number;
  mask?: string[];
  maskPattern?: string[];
}

function withPattern(pattern: string, earlier: string[] = []): string[] {
  return pattern === "none" ? [] : [...earlier, pattern];
}

export function keepingOptions(): Option[] {
  return [
    new Option("--store <level>", "store no more of new runs than this level shows").choices(LEVELS),
    new Option("--bodies-days <days>", "erase bodies after this many days; 0 keeps them").argParser(parseDays),
    new Option("--mask <kinds>", "all that is masked, of cards,emails,phones; or none").argParser(withItems),
    new Option("--mask-pattern <regex>", "all of your own masks; repeat it, or none").argParser(withPattern),
  ];
}

export async function applyKeepingOptions(name: string, options: KeepingOptions): Promise<void> {
  const { store, bodiesDays, mask, maskPattern } = options;
  if ((store ?? bodiesDays ?? mask ?? maskPattern) === undefined) return;
  const { keepingChange, setKeeping } = await import("../features/retention/keeping");
  const given = { store, bodies_days: bodiesDays === 0 ? null : bodiesDays, masks: mask, patterns: maskPattern };
  const now = await setKeeping(OPERATOR, name, validate(keepingChange, given, "the options"));
  const masked = [...now.masks, ...(now.patterns.length > 0 ? [counted(now.patterns.length, "pattern")] : [])];
  if (store !== undefined) tell(`From now on, ${name} stores ${store === "bodies" ? "runs whole" : `only ${store}`}.`);
  if (bodiesDays !== undefined)
    tell(
      `Bodies in ${name} are ${bodiesDays ? `erased after ${counted(bodiesDays, "day")}` : "kept with their runs"}.`,
    );
  if ((mask ?? maskPattern) !== undefined) tell(`From now on, ${name} masks ${["credentials", ...masked].join(", ")}.`);
  if ((store ?? mask ?? maskPattern) === undefined || (now.store === "bodies" && masked.length === 0)) return;
  tell('Runs that are stored already stay as they are, until "runglass erase" is given them.');
  tell("The project now refuses provrun folders, whose bytes cannot be both kept and cut.");
}
