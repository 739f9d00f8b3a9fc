import * as z from "zod";
import { LEVELS } from "../../levels/level";
import { moment } from "../moment";
import { isScoreCondition } from "./score";
import {
  andKeyOf,
  RANGE_FILTER_NAMES,
  VALUE_FILTER_NAMES,
  VALUE_FILTERS,
  type RangeFilterName,
  type ValueFilter,
  type ValueFilterName,
  type ValueKey,
} from "./table";

const MAX_VALUES = 50;
const MAX_VALUE_LENGTH = 1000;

type Several = z.ZodOptional<z.ZodType<string | string[], string | string[]>>;

const FORMS: Partial<Record<ValueFilterName, (text: z.ZodString) => z.ZodString>> = {
  metadata: (text) => text.includes("=", "must be key=value"),
  score: (text) => text.refine(isScoreCondition, "must be such as helpful, helpful=yes or accuracy<0.5"),
};

function several(name: ValueFilterName): Several {
  const { choices }: ValueFilter = VALUE_FILTERS[name];
  const text = z.string().max(MAX_VALUE_LENGTH);
  const one = choices ? z.enum(choices) : (FORMS[name]?.(text) ?? text);
  const many = z.array(one).min(1).max(MAX_VALUES, `takes at most ${MAX_VALUES} values`);
  return z.union([one, many], choices ? `must be one of ${choices.join(", ")}` : "must be text").optional();
}

const valueShape = Object.fromEntries(
  VALUE_FILTER_NAMES.flatMap((name) => {
    const { describe }: ValueFilter = VALUE_FILTERS[name];
    const and = andKeyOf(name);
    return [
      [name, several(name).describe([describe, "Any of these."].filter(Boolean).join(" "))],
      [`not_${name}`, several(name).describe("None of these.")],
      ...(and === undefined ? [] : [[and, several(name).describe("Each of these as well.")]]),
    ];
  }),
) as Record<ValueKey, Several>;

const bound = z.coerce.number<number | string>("must be a number").min(0, "must be 0 or more").optional();

const rangeShape = Object.fromEntries(
  RANGE_FILTER_NAMES.flatMap((name) => [`min_${name}`, `max_${name}`]).map((key) => [key, bound]),
) as Record<`${"min" | "max"}_${RangeFilterName}`, typeof bound>;

/** Which runs. A filter on a fact that a project's level hides matches nothing there, and neither does its "not". */
export const runFilter = z.object({
  project: z.string().max(MAX_VALUE_LENGTH).optional(),
  q: z.string().max(500).optional().describe("Words that the level shows, or the id of a run or step."),
  ids: z.string().max(10_000).optional().describe("Only the runs with these ids, separated by commas."),
  ...valueShape,
  ...rangeShape,
  since: moment.optional().describe("Began at or after this ISO 8601 date or time."),
  until: moment.optional().describe("Began before this ISO 8601 date or time."),
  include: z.enum(["other"]).optional().describe("Also OpenTelemetry traces with no AI in them."),
  level: z.enum(LEVELS).optional().describe("A view below your own level."),
});

export type RunFilter = z.infer<typeof runFilter>;

/** Whether it asks for more than projects, a period and a level, so that stored totals cannot answer it. */
export function isNarrowing(filter: RunFilter): boolean {
  const keys = ["q", "ids", ...Object.keys(valueShape), ...Object.keys(rangeShape)] as (keyof RunFilter)[];
  return keys.some((key) => filter[key] !== undefined);
}
