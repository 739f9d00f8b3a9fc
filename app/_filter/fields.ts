// How each filter of lib/reader/filter/table.ts looks in the bar.
import {
  Bot,
  Braces,
  Bug,
  CalendarRange,
  CircleDollarSign,
  CircleDot,
  Eye,
  Flag,
  Gauge,
  GitCommitHorizontal,
  Hash,
  MessagesSquare,
  MonitorSmartphone,
  Network,
  Plug,
  Server,
  Sparkles,
  Tag,
  Timer,
  User,
  Workflow,
  Wrench,
  type LucideIcon,
} from "lucide-react";
import { nodeWords } from "@/app/_graph/node-words";
import { formatCount, formatDuration } from "@/app/_ui/format";
import { SOURCE_NAMES } from "@/app/_ui/run-words";
import { STATUS_LOOKS } from "@/app/_ui/status-mark";
import { FLAG_WORDS, FLAGS } from "@/lib/outline/triage/flags";
import type { HiddenFilters } from "@/lib/reader/filter/hidden";
import {
  keysOfFilter,
  RANGE_FILTER_NAMES,
  RANGE_FILTERS,
  SEVERAL_KEYS,
  VALUE_FILTER_NAMES,
  VALUE_FILTERS,
  valuesNamed,
  type RangeFilterName,
  type ValueFilterName,
} from "@/lib/reader/filter/table";
import type { FilterAddress } from "./address";

interface ValueLook {
  icon: LucideIcon;
  /** Words by value. A field without them is offered the values of recent runs. */
  choices?: Readonly<Record<string, string>>;
  /** For values that are not written for people. */
  wordsOf?: (value: string) => string;
}

interface RangeLook {
  icon: LucideIcon;
  /** What people type in, and how many of the filter's own units that is. */
  unit: string;
  scale: number;
  words: (value: number) => string;
}

export type FilterField = { label: string; icon: LucideIcon; keys: (keyof FilterAddress)[] } & (
  | ({ kind: "values"; name: ValueFilterName } & ValueLook)
  | ({ kind: "range"; name: RangeFilterName } & RangeLook)
  | { kind: "time"; name: "time" }
  | { kind: "other"; name: "include" }
);

export type FieldName = FilterField["name"];

const STATUS_NAMES = Object.fromEntries(Object.entries(STATUS_LOOKS).map(([status, { label }]) => [status, label]));

const VALUE_LOOKS: Record<ValueFilterName, ValueLook> = {
  status: { icon: CircleDot, choices: STATUS_NAMES },
  flag: { icon: Flag, choices: Object.fromEntries(FLAGS.map((flag) => [flag, FLAG_WORDS[flag].label])) },
  score: { icon: Gauge },
  problem: { icon: Bug },
  agent: { icon: Bot },
  model: { icon: Sparkles },
  tool: { icon: Wrench },
  node: { icon: Workflow },
  graph_node: { icon: Network, wordsOf: nodeWords },
  source: { icon: Plug, choices: SOURCE_NAMES },
  surface: { icon: MonitorSmartphone },
  thread: { icon: MessagesSquare },
  user: { icon: User },
  tag: { icon: Tag },
  environment: { icon: Server },
  release: { icon: GitCommitHorizontal },
  metadata: { icon: Braces },
};

const RANGE_LOOKS: Record<RangeFilterName, RangeLook> = {
  duration_ms: { icon: Timer, unit: "seconds", scale: 1000, words: formatDuration },
  tokens: { icon: Hash, unit: "tokens", scale: 1, words: formatCount },
  cost_usd: { icon: CircleDollarSign, unit: "US dollars", scale: 1, words: (usd) => `$${usd}` },
};

export const FIELDS: readonly FilterField[] = [
  { kind: "time", name: "time", label: "Time", icon: CalendarRange, keys: ["since", "until"] },
  ...VALUE_FILTER_NAMES.map((name): FilterField => {
    return {
      kind: "values",
      name,
      label: VALUE_FILTERS[name].title,
      keys: keysOfFilter(name),
      ...VALUE_LOOKS[name],
    };
  }),
  ...RANGE_FILTER_NAMES.map((name): FilterField => {
    const keys: FilterField["keys"] = [`min_${name}`, `max_${name}`];
    return { kind: "range", name, label: RANGE_FILTERS[name].title, keys, ...RANGE_LOOKS[name] };
  }),
  { kind: "other", name: "include", label: "Traces with no AI", icon: Eye, keys: ["include"] },
];

export function fieldsIn(address: FilterAddress): FilterField[] {
  return FIELDS.filter(({ keys }) => keys.some((key) => address[key] !== undefined));
}

/** The address's values that a level hides, although it shows others of their filter. */
export function hiddenValuesIn(address: FilterAddress, hidden: HiddenFilters): { words: string; projects: string[] }[] {
  return FIELDS.flatMap((field) => {
    if (field.kind !== "values") return [];
    const { name, label, choices } = field;
    return [...new Set(valuesNamed(address, name))].flatMap((value) => {
      const projects = hidden[`${name}=${value}`]?.projects;
      return projects ? { words: `the ${label.toLowerCase()} “${choices?.[value] ?? value}”`, projects } : [];
    });
  });
}

/** The filters in a page's address. A key that takes one value has its first, as on the server. */
export function filterIn(query: URLSearchParams): FilterAddress {
  const given = FIELDS.flatMap(({ keys }) => keys).map((key) => [key, query.getAll(key).filter(Boolean)] as const);
  return Object.fromEntries(
    given.flatMap(([key, values]) =>
      values.length === 0
        ? []
        : [[key, values.length > 1 && SEVERAL_KEYS.some((each) => each === key) ? values : values[0]]],
    ),
  );
}

/** The change that takes these filters away. */
export function without(fields: readonly FilterField[]): FilterAddress {
  return Object.fromEntries(fields.flatMap(({ keys }) => keys.map((key) => [key, undefined])));
}
