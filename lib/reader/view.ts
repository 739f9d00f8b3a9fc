import type { Rows } from "../db/client";
import { pathAt } from "../index/about";
import { calledAt } from "../index/names";
import { doubtsAt } from "../index/problems/run-doubts";
import { flaggedSteps } from "../index/problems/run-triage";
import { summaryOf } from "../index/stored-summary";
import { isLevel, reaches, type Level } from "../levels/level";
import { CLOSED_LABELS, type LabelLevels } from "./label-levels";
import type { RunView } from "./run-view";

/** The allow-list for a run's row: a column that is not named here reaches nobody. */
export function viewOf(row: Rows.Run, level: Level, labelLevels: LabelLevels = CLOSED_LABELS): RunView {
  const summary = summaryOf(row);
  // A paused run reads as completed once its thread has gone on, but it did not end there.
  const flagged = row.paused ? [] : flaggedSteps(row.status, summary, level);
  const doubts = doubtsAt(row, summary, level);
  const { facts } = summary;
  const path = pathAt(summary, level);
  const shows = (...label: Parameters<LabelLevels>): boolean => reaches(level, labelLevels(...label));
  const { wholeFailedStep = row.failedStep } = summary.triage.verdict ?? {};
  const tags = (summary.tags ?? []).filter((tag) => shows("tag", tag));
  return {
    id: row.id,
    project: row.project,
    source: row.source as RunView["source"],
    level,
    status: row.status as RunView["status"],
    evidence: row.evidence as RunView["evidence"],
    parts: row.parts,
    steps: row.steps,
    started_at: row.startedAt,
    ended_at: row.endedAt,
    agent: shows("agent") ? row.wholeAgent : row.agent,
    models: calledAt(summary, "model", level).names,
    tools: calledAt(summary, "tool", level).names,
    tool_path: path.tools,
    tool_path_goes_on: path.goesOn,
    surface: row.surface,
    thread: row.thread,
    sample: row.sample,
    other: row.isOther,
    flags: flagged.map(([flag]) => flag),
    flag_steps: Object.fromEntries(flagged),
    ...(doubts.length > 0 && { unreported: doubts }),
    problem: row.problem,
    failed_step: reaches(level, "bodies") && row.problem !== null ? wholeFailedStep : row.failedStep,
    error_class: row.errorClass,
    ...(isLevel(row.storedLevel) && { stored: row.storedLevel }),
    ...(row.erasedAt !== null && { bodies_erased_at: row.erasedAt }),
    ...(reaches(level, "usage") && {
      input_tokens: row.inputTokens,
      output_tokens: row.outputTokens,
      cache_read_tokens: row.cacheReadTokens,
      cost_usd: row.costUsd,
      cost_is_partial: row.costIsPartial,
    }),
    ...(reaches(level, "bodies") && { title: row.title, error: row.error, thread_id: facts.threadId?.[0] ?? null }),
    ...(shows("user") && { user: facts.user?.[0] ?? null }),
    ...((shows("tag") || tags.length > 0) && { tags }),
    ...(shows("environment") && { environment: facts.environment?.[0] ?? null }),
    ...(shows("release") && { release: facts.release?.[0] ?? null }),
  };
}
