import type { Rows } from "../../db/client";
import { unpackJson } from "../../db/pack";
import { LEVELS, reaches } from "../../levels/level";
import { hasLostCall } from "../../outline/summary";
import { summaryOf } from "../stored-summary";
import type { Figures, Spend } from "./figures";
import { QUARTER_MS } from "../quarter";
import { bitOf, groupOfKind, kindOf, NO_NAME, type RunClass } from "./kinds";
import { namedRows, spendOf, type Membership } from "./memberships";
import { stepsAt, type StoredStep } from "./run-steps";
import { scoreRows, type CountedScore } from "./scores";

/** What one run adds to its project's totals. A tuple, since it is stored with every run. */
export type Contribution = [
  quarter: number,
  failed: boolean,
  durationMs: number | null,
  spend: Spend,
  rows: Membership<string>[],
];

export const COUNTED_COLUMNS = [
  "hidden",
  "sample",
  "isOther",
  "listedAt",
  "status",
  "durationMs",
  "agent",
  "wholeAgent",
  "summary",
] as const;

export const COUNTED_LABELS = ["release", "environment"] as const;

export type CountedRun = Pick<Rows.Run, (typeof COUNTED_COLUMNS)[number]> &
  Record<(typeof COUNTED_LABELS)[number], string | null>;

const CUT_AND_WHOLE = [["names", "usage"], ["bodies"]] as const;

function classOf({ sample, isOther }: Pick<CountedRun, "sample" | "isOther">): RunClass {
  return sample ? "sample" : isOther ? "other" : "own";
}

/** Null for a run that no list shows. */
export function contributionOf(run: CountedRun, steps: readonly StoredStep[]): Contribution | null {
  const quarter = Math.floor(Date.parse(run.listedAt) / QUARTER_MS);
  if (run.hidden || Number.isNaN(quarter)) return null;
  const summary = summaryOf(run);
  const runClass = classOf(run);
  const [failed, durationMs] = [run.status === "failed", run.durationMs];
  const hasLost = hasLostCall(run.status, summary);

  const seen = new Map<string, { row: Membership; levels: number }>();
  const isAlike = run.agent === run.wholeAgent && steps.every(({ cut, whole }) => cut === whole);
  for (const alike of isAlike ? [LEVELS] : CUT_AND_WHOLE) {
    const agent = reaches(alike[0], "bodies") ? run.wholeAgent : run.agent;
    const asNode = { agent, failed, durationMs, hasLost };
    for (const [row, levels] of namedRows(asNode, summary, stepsAt(steps, alike[0]), alike)) {
      const key = JSON.stringify(row);
      seen.set(key, { row, levels: levels.reduce((bits, level) => bits | bitOf(level), seen.get(key)?.levels ?? 0) });
    }
  }
  const rows: Membership<string>[] = [
    [kindOf("all", runClass), NO_NAME],
    // Who may read these is decided when they are read, since an admin can open a label at any time.
    ...COUNTED_LABELS.map((label): Membership<string> => [kindOf(label, runClass), run[label] ?? NO_NAME]),
  ];
  for (const { row, levels } of seen.values()) {
    const [group, ...rest] = row;
    rows.push([kindOf(group, runClass, levels), ...rest]);
  }
  return [quarter, failed, durationMs, spendOf(summary.totals, hasLost), rows];
}

/** Scores are outside the log, and so are read apart from the rest. */
export function withScores(
  run: Pick<CountedRun, "sample" | "isOther">,
  contribution: Contribution | null,
  scores: readonly CountedScore[],
): Contribution | null {
  if (contribution === null || scores.length === 0) return contribution;
  const [quarter, failed, durationMs, spend, rows] = contribution;
  return [quarter, failed, durationMs, spend, [...rows, ...scoreRows(classOf(run), scores)]];
}

/** What the run has added to the totals so far. */
export function countedContribution({ counted }: Pick<Rows.Run, "counted">): Contribution | null {
  return counted && (unpackJson(counted) as Contribution);
}

/** Counts a run in the figures of one of its rows. */
export function countIn(
  figures: Figures,
  [, failed, durationMs, spend]: Contribution,
  [kind, , part, calls, scored]: Membership<string>,
  { sign = 1, withSpend = true }: { sign?: 1 | -1; withSpend?: boolean },
): void {
  const isUntimed = calls !== undefined && ["node", "edge", "score"].includes(groupOfKind(kind));
  figures.count(sign, failed, isUntimed ? null : durationMs, withSpend ? (part ?? spend) : null, calls);
  if (scored !== undefined) figures.scored += BigInt(sign) * BigInt(scored);
}
