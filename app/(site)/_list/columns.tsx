// Every column that the list can have. The table, its heads and the menu that chooses them all follow from this one.
import type { ReactNode } from "react";
import { formatCompact, formatCount, UNKNOWN } from "@/app/_ui/format";
import { threadPath, userPath } from "@/app/_ui/paths";
import { runCostWords, SOURCE_NAMES } from "@/app/_ui/run-words";
import { Time, TimeZone } from "@/app/_ui/time";
import { LabelLink, labelPath, threadName } from "@/app/_ui/label-link";
import type { Sort } from "@/lib/features/search/query";
import type { Level } from "@/lib/levels/level";
import { totalTokensOf } from "@/lib/outline/tree/sums";
import type { ListedRun } from "@/lib/reader/run-view";
import { ToolPath } from "@/app/_ui/tool-path";
import type { ListAddress } from "./address";
import { askedFirst } from "./asked-scores";
import { Began, Duration, Scores, Several } from "./cells";

/** What the reader's projects have in common. */
export interface ListSetting {
  projects: number;
  highest: Level;
  hasScores: boolean;
}

export interface Column {
  label: string;
  /** In the head, where that is more than the label. */
  head?: ReactNode;
  /** In rem. */
  width: number;
  isFigure?: boolean;
  sort?: Sort;
  /** The level that shows it. With `filter`, that filter's level decides instead, which a project can lower. */
  level?: Level;
  filter?: string;
  isDefault?: (setting: ListSetting) => boolean;
  /** Undefined where the run's level hides it, and null where it is unknown. */
  cell: (run: ListedRun, address: ListAddress) => ReactNode;
}

const always = (): boolean => true;

function labelCell(name: "release" | "environment"): Column["cell"] {
  return function cell(run) {
    return run[name] && <LabelLink href={labelPath(run, name, run[name])}>{run[name]}</LabelLink>;
  };
}

export const COLUMNS = {
  project: { label: "Project", width: 6, isDefault: ({ projects }) => projects > 1, cell: (run) => run.project },
  // Where no title is shown, the agent names the run and needs no column.
  agent: { label: "Agent", width: 7.5, isDefault: ({ highest }) => highest === "bodies", cell: (run) => run.agent },
  user: {
    label: "End user",
    width: 10,
    filter: "user",
    cell: ({ project, user }) => user && <LabelLink href={userPath(project, user)}>{user}</LabelLink>,
  },
  thread: {
    label: "Thread",
    width: 8,
    cell: ({ project, thread, thread_id }) =>
      thread && <LabelLink href={threadPath(project, thread)}>{threadName(thread, thread_id)}</LabelLink>,
  },
  release: { label: "Release", width: 6.5, filter: "release", cell: labelCell("release") },
  environment: { label: "Environment", width: 7, filter: "environment", cell: labelCell("environment") },
  tags: {
    label: "Tags",
    width: 10,
    filter: "tag",
    cell: (run) =>
      run.tags && (
        <Several names={run.tags} show={(tag) => <LabelLink href={labelPath(run, "tag", tag)}>{tag}</LabelLink>} />
      ),
  },
  path: { label: "Tools", width: 16, cell: (run) => (run.tool_path.length === 0 ? UNKNOWN : <ToolPath run={run} />) },
  scores: {
    label: "Scores",
    width: 11,
    level: "usage",
    isDefault: ({ hasScores }) => hasScores,
    cell: (run, address) => run.scores && <Scores scores={askedFirst(run.scores, address)} run={run} />,
  },
  models: {
    label: "Models",
    width: 9.5,
    isDefault: ({ hasScores }) => !hasScores,
    cell: (run) => <Several names={run.models} />,
  },
  source: { label: "Source", width: 8, cell: (run) => SOURCE_NAMES[run.source] },
  surface: { label: "Surface", width: 6, cell: (run) => run.surface },
  id: { label: "Id", width: 10, cell: (run) => <span className="font-mono text-xs">{run.id}</span> },
  steps: { label: "Steps", width: 4, isFigure: true, isDefault: always, cell: (run) => formatCount(run.steps) },
  duration: {
    label: "Duration",
    width: 5.5,
    isFigure: true,
    sort: "duration",
    isDefault: always,
    cell: (run) => <Duration run={run} />,
  },
  tokens: {
    label: "Tokens",
    width: 5,
    isFigure: true,
    sort: "tokens",
    level: "usage",
    isDefault: always,
    cell: ({ input_tokens: input, output_tokens: output = null }) =>
      input === undefined ? undefined : formatCompact(totalTokensOf({ input, output })),
  },
  cost: {
    label: "Cost",
    width: 5.5,
    isFigure: true,
    sort: "cost",
    level: "usage",
    isDefault: always,
    cell: (run) => (run.cost_usd === undefined ? undefined : runCostWords(run)),
  },
} satisfies Record<string, Column>;

export type ColumnName = keyof typeof COLUMNS;

export const COLUMN_NAMES = Object.keys(COLUMNS) as ColumnName[];

/** The last column, which cannot be taken away. */
export const BEGAN: Column = {
  label: "Began",
  head: (
    <>
      <span className="max-sm:sr-only">Began </span>
      <span className="sm:before:content-['('] sm:after:content-[')']">
        <TimeZone />
      </span>
    </>
  ),
  width: 10.25,
  isFigure: true,
  sort: "time",
  cell: (run) => (
    <Began run={run}>
      <Time at={run.started_at} format="short" />
    </Began>
  ),
};
