// Every filter of runs. The query, its SQL, the filter bar and saved views all follow from these tables.
import type { Level } from "../../levels/level";
import { STATUSES } from "../../outline/status";
import { FLAGS } from "../../outline/triage/flags";
import { SOURCES } from "../../sources/source";

/** Where a filter's values are kept, and who may filter by them. `conditions.ts` has the SQL of each kind. */
export type Kept =
  /** A column of "Run". `whole` is read instead by those who may read whole names. */
  | { in: "column"; column: string; whole?: string; level: Level }
  /** A label of the filter's own name, whose level `labelLevelsOf` decides. */
  | { in: "label" }
  /** Each flag has a level of its own. */
  | { in: "flag" }
  | { in: "thread" }
  | { in: "score" };

export interface ValueFilter {
  title: string;
  kept: Kept;
  /** The only values there are. */
  choices?: readonly [string, ...string[]];
  describe?: string;
}

/** `NAME=` keeps the runs that have any of its values, and `not_NAME=` those that have none. */
export const VALUE_FILTERS = {
  status: { title: "Status", kept: { in: "column", column: "status", level: "names" }, choices: STATUSES },
  flag: { title: "Flag", kept: { in: "flag" }, choices: FLAGS, describe: "The last three need bodies." },
  score: {
    title: "Score",
    kept: { in: "score" },
    describe: "NAME, NAME=VALUE, or NAME with <, <=, > or >= and a number. At usage, and a label at bodies.",
  },
  problem: { title: "Problem", kept: { in: "column", column: "problem", level: "names" }, describe: "A problem's id." },
  agent: { title: "Agent", kept: { in: "column", column: "agent", whole: "wholeAgent", level: "names" } },
  model: { title: "Model", kept: { in: "label" } },
  tool: { title: "Tool", kept: { in: "label" } },
  node: { title: "Node", kept: { in: "label" }, describe: "A graph's node, an agent or a retriever that ran." },
  graph_node: { title: "Place in graph", kept: { in: "label" }, describe: "The id of a node of the summed graph." },
  source: { title: "Source", kept: { in: "column", column: "source", level: "names" }, choices: SOURCES },
  surface: { title: "Surface", kept: { in: "column", column: "surface", level: "names" } },
  thread: { title: "Thread", kept: { in: "thread" }, describe: "A thread's hash or, at bodies, the client's id." },
  user: { title: "End user", kept: { in: "label" }, describe: "The end user." },
  tag: { title: "Tag", kept: { in: "label" } },
  environment: { title: "Environment", kept: { in: "label" } },
  release: { title: "Release", kept: { in: "label" } },
  metadata: { title: "Metadata", kept: { in: "label" }, describe: "key=value. A run must match each key." },
} as const satisfies Record<string, ValueFilter>;

/** `min_NAME=` and `max_NAME=` both include their bound. A run whose figure is unknown is in no range. */
export const RANGE_FILTERS = {
  duration_ms: { title: "Duration", column: "durationMs", level: "names" },
  tokens: { title: "Tokens", column: "tokens", level: "usage" },
  cost_usd: { title: "Cost", column: "costUsd", level: "usage" },
} as const satisfies Record<string, { title: string; column: string; level: Level }>;

export type ValueFilterName = keyof typeof VALUE_FILTERS;
export type RangeFilterName = keyof typeof RANGE_FILTERS;

export const VALUE_FILTER_NAMES = Object.keys(VALUE_FILTERS) as ValueFilterName[];
export const RANGE_FILTER_NAMES = Object.keys(RANGE_FILTERS) as RangeFilterName[];

/** A run may have several of these, so `and_NAME=` keeps the runs that also have each of its values. */
export const AND_FILTER_NAMES = ["model", "tool", "node", "graph_node", "score"] as const satisfies ValueFilterName[];

export type AndKey = `and_${(typeof AND_FILTER_NAMES)[number]}`;
export type ValueKey = ValueFilterName | `not_${ValueFilterName}` | AndKey;

export function andKeyOf(name: string): AndKey | undefined {
  const known = AND_FILTER_NAMES.find((each) => each === name);
  return known && `and_${known}`;
}

export function keysOfFilter(name: ValueFilterName): ValueKey[] {
  const and = andKeyOf(name);
  return [name, `not_${name}`, ...(and === undefined ? [] : [and])];
}

/** The keys of a query that take several values. */
export const SEVERAL_KEYS = VALUE_FILTER_NAMES.flatMap(keysOfFilter);

/** Every value that a query gives for one filter, whether wanted or not. */
export function valuesNamed(
  query: Partial<Record<ValueKey, string | readonly string[]>>,
  name: ValueFilterName,
): string[] {
  return keysOfFilter(name).flatMap((key) => valuesOf(query[key]));
}

export function valuesOf(given: string | readonly string[] | undefined): string[] {
  return [given ?? []].flat();
}

/** The key of a `metadata` label's `key=value`. */
export function metadataKeyOf(label: string): string {
  return label.split("=", 1)[0] ?? "";
}
