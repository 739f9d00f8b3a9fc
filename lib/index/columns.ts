import type { Rows } from "../db/client";
import { storable } from "../db/sql";
import { asFinite } from "../json/value";
import { CLOCKS_SET_MS, laterOf, logTime, MAX_SKEW_MS } from "../outline/log-time";
import { remoteResultOf, rootResultOf, type Result } from "../outline/roots";
import { hasLostCall, type Summary } from "../outline/summary";
import { isWaiting } from "../outline/waits";
import { costOf, totalOf } from "../outline/totals";
import { totalTokensOf } from "../outline/tree/sums";
import { DAY_MS, HOUR_MS } from "../site/durations";
import type { Settings } from "../site/settings";
import type { Status } from "../outline/status";
import { TRAITS, type Source } from "../sources/source";
import { problemColumnsOf } from "./problems/run-triage";
import { runTitleOf } from "./prompts";
import { readingTraitsOf } from "./traits";

export const ABANDON_MS = DAY_MS;

/** How long an import that was cut short can be resumed, before what it stored is discarded. */
const UNFINISHED_IMPORT_MS = HOUR_MS;

export interface RunState {
  source: Source;
  head: { parts: number; open: object | null; isBroken: boolean; cut?: { level: string; erasedAt?: string } };
  summary: Summary;
  heardAt: number;
  /** A finished folder is out of sight until all of it is stored. */
  hidden?: boolean;
  /** Where the run stands in the list if its events give no time. */
  listedAt: string | null;
}

export type RunColumns = Omit<
  Rows.Run,
  "key" | "project" | "id" | "source" | "sample" | "hidden" | "summary" | "counted" | "isStale" | "formerKey"
>;

/** Whether a source sends steps for the server to make a run of, rather than a run's own events. */
function sendsSteps(source: Source, summary: Summary): boolean {
  return readingTraitsOf(source, summary).sends === "steps";
}

/** How the run would end if nothing more came. */
export function pendingResultOf(run: RunState): Result | null {
  return resultOf(run) ?? rootResultOf(run.summary) ?? remoteResultOf(run.summary);
}

function resultOf({ source, summary }: RunState): Result | null {
  if (!readingTraitsOf(source, summary).endsWithRoot) return summary.ending;
  // There the server writes the ending from the root, and a stored one may go back to a step that has given way.
  return sendsSteps(source, summary)
    ? (rootResultOf(summary) ?? summary.ending)
    : (summary.ending ?? rootResultOf(summary));
}

/** A paused run is stored as waiting, until the next run of its thread says how that came out. */
export function statusOf(run: RunState, isSilent: boolean): Status {
  const outcome = resultOf(run)?.outcome;
  if (outcome === "failed" || outcome === "cancelled") return outcome;
  if (isWaiting(run.summary) || (outcome && run.summary.triage.verdict?.isPaused)) return "waiting";
  return outcome ?? (isSilent || run.head.open === null ? "stalled" : "running");
}

function dueAtOf(run: RunState, isSilent: boolean, { settleMs, stallMs }: Settings): number | null {
  if (run.head.open === null) return null;
  if (run.hidden) return run.heardAt + UNFINISHED_IMPORT_MS;
  if (TRAITS[run.source].sends === "lines") return isSilent ? null : run.heardAt + stallMs;
  if (pendingResultOf(run) !== null) return run.heardAt + settleMs;
  return run.heardAt + (isSilent ? Math.max(ABANDON_MS, stallMs) : stallMs);
}

function isFarApart(earlier: string | null, later: string | null): boolean {
  return Date.parse(later ?? "") - Date.parse(earlier ?? "") > MAX_SKEW_MS;
}

function startedAtOf({ source, summary }: RunState): string | null {
  const { createdAt, firstStartAt } = summary;
  if (!sendsSteps(source, summary)) return createdAt ?? firstStartAt;
  const rootAt = summary.firstRootAt ?? remoteResultOf(summary)?.startedAt ?? null;
  return isFarApart(firstStartAt, rootAt) ? rootAt : (firstStartAt ?? rootAt ?? createdAt);
}

export function endedAtOf({ source, summary }: RunState, { at }: Result): string | null {
  const { lastEndAt } = summary;
  const isOwn = !sendsSteps(source, summary) || (isFarApart(at, lastEndAt) && Date.parse(at) >= CLOCKS_SET_MS);
  return laterOf(at || null, isOwn ? null : lastEndAt);
}

export function columnsOf(run: RunState, now: number, settings: Settings): RunColumns {
  const { head, summary } = run;
  const { facts, totals } = summary;
  const result = resultOf(run);
  const isSilent = now - run.heardAt >= settings.stallMs;
  const status = statusOf(run, isSilent);
  const startedAt = startedAtOf(run);
  const endedAt = result && endedAtOf(run, result);
  const durationMs = Date.parse(endedAt ?? "") - Date.parse(startedAt ?? "");
  const [input, output] = [totalOf(totals, "input"), totalOf(totals, "output")];
  const cost = costOf(totals);
  const title = runTitleOf(summary);
  return {
    head: JSON.stringify(head),
    heardAt: run.heardAt,
    dueAt: dueAtOf(run, isSilent, settings),
    status,
    paused: status === "waiting",
    resumes: facts.resumes === undefined || facts.resumes[0] === "unknown" ? null : facts.resumes[0] === "yes",
    evidence: head.isBroken ? "broken" : head.open === null ? "sealed" : "open",
    listedAt: startedAt ?? run.listedAt ?? logTime(now),
    startedAt,
    endedAt,
    // A source that has only one moment for a run gives it for both ends.
    durationMs: Number.isNaN(durationMs) || startedAt === endedAt ? null : Math.max(0, durationMs),
    parts: head.parts,
    steps: summary.steps,
    agent: facts.agent?.[0] ?? null,
    wholeAgent: facts.wholeAgent ? storable(facts.wholeAgent[0]) : null,
    isOther:
      readingTraitsOf(run.source, summary).carriesOtherTraces &&
      (summary.followsAi === false || summary.isEcho === true),
    surface: facts.surface?.[0] ?? null,
    thread: summary.isEcho ? null : (facts.thread?.[0] ?? null),
    parentRun: facts.parentRun?.[0] ?? null,
    inputTokens: input,
    outputTokens: output,
    tokens: asFinite(totalTokensOf({ input, output })),
    cacheReadTokens: totalOf(totals, "cacheRead"),
    costUsd: cost.usd,
    costIsPartial: cost.isPartial || (cost.usd !== null && hasLostCall(status, summary)),
    title: title && storable(title),
    error: result?.error ? storable(result.error) : null,
    ...problemColumnsOf(status, summary),
    storedLevel: head.cut?.level ?? null,
    erasedAt: head.cut?.erasedAt ?? null,
    isCounted: false,
  };
}
