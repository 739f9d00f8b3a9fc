import type { Rows } from "../db/client";
import { calledAt } from "../index/names";
import { flaggedSteps } from "../index/problems/run-triage";
import { reaches, type Level } from "../levels/level";
import type { Summary } from "../outline/summary";
import type { RunView } from "./run-view";

/** The allow-list for a run's row: a column that is not named here reaches nobody. */
export function viewOf(row: Rows.Run, level: Level): RunView {
  const summary = JSON.parse(row.summary) as Summary;
  // A paused run reads as completed once its thread has gone on, but it did not end there.
  const flagged = row.paused ? [] : flaggedSteps(row.status, summary, level);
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
    agent: reaches(level, "bodies") ? row.wholeAgent : row.agent,
    models: calledAt(summary, "model", level).names,
    tools: calledAt(summary, "tool", level).names,
    surface: row.surface,
    sample: row.sample,
    other: row.isOther,
    flags: flagged.map(([flag]) => flag),
    flag_steps: Object.fromEntries(flagged),
    problem: row.problem,
    failed_step: row.failedStep,
    error_class: row.errorClass,
    ...(reaches(level, "usage") && {
      input_tokens: row.inputTokens,
      output_tokens: row.outputTokens,
      cache_read_tokens: row.cacheReadTokens,
      cost_usd: row.costUsd,
      cost_is_partial: row.costIsPartial,
    }),
    ...(reaches(level, "bodies") && { title: row.title, error: row.error }),
  };
}
