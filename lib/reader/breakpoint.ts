import { database, type Rows } from "../db/client";
import { summaryOf } from "../index/stored-summary";
import { lastNodesOf, leadOf } from "../outline/graph-stop";
import type { Summary } from "../outline/summary";

/** A graph that stopped at a static breakpoint, or may have. Only `bodies` may know of it. */
export interface Breakpoint {
  after: string[];
  isSure: boolean;
}

/** A graph that has finished runs no node when it is resumed, so a next run that does so proves the pause. */
async function isResumed({ id, project, thread, listedAt }: Rows.Run, round: number): Promise<boolean> {
  if (thread === null) return false;
  const db = await database();
  const next = await db.run.findFirst({
    where: { project, thread, listedAt: { gt: listedAt }, OR: [{ parentRun: null }, { parentRun: { not: id } }] },
    orderBy: { listedAt: "asc" },
    select: { resumes: true, summary: true },
  });
  return next?.resumes === true && (summaryOf(next).graph?.firstRound ?? round) > round;
}

export async function breakpointOf(row: Rows.Run, summary: Summary): Promise<Breakpoint | null> {
  const { graph, triage } = summary;
  if (graph === undefined) return null;
  const lead = leadOf(summary);
  const after = lastNodesOf(graph);
  if (row.paused) return lead === "on" && triage.verdict?.isPaused ? { after, isSure: true } : null;
  if (row.status !== "completed" || lead !== undefined) return null;
  return { after, isSure: await isResumed(row, graph.round) };
}
