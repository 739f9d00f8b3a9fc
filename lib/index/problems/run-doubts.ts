import type { Rows } from "../../db/client";
import { reaches, type Level } from "../../levels/level";
import { habitsOf } from "../../outline/clients";
import type { Doubt } from "../../outline/doubts";
import type { Summary } from "../../outline/summary";
import { costDoubtsOf } from "../../outline/totals";
import { readingTraitsOf } from "../traits";

type Standing = Pick<Rows.Run, "source" | "status" | "thread" | "paused">;

function statusDoubtOf({ source, status, thread, paused }: Standing, summary: Summary, level: Level): Doubt | null {
  const { triage, isEcho } = summary;
  if (status === "waiting") {
    // Only the next run of its thread can end such a wait.
    const goesOnApart = readingTraitsOf(source, summary).sends === "steps" && !habitsOf(triage.client).resumesInPlace;
    return thread === null && !isEcho && goesOnApart ? "resume" : null;
  }
  const doubt = !paused && (status === "completed" || status === "failed") ? triage.verdict?.doubt : undefined;
  return (reaches(level, "bodies") ? doubt?.whole : doubt?.shown) ?? null;
}

/** Each follows from what the level shows of the run. */
export function doubtsAt(row: Standing, summary: Summary, level: Level): Doubt[] {
  const ofStatus = statusDoubtOf(row, summary, level);
  return [...(ofStatus === null ? [] : [ofStatus]), ...(reaches(level, "usage") ? costDoubtsOf(summary.totals) : [])];
}
