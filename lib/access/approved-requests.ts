import { database } from "../db/client";
import { query, sql } from "../db/sql";
import { higherOf, lowerOf, type Level } from "../levels/level";

/** A request that was approved and has not ended. */
export interface Approval {
  id: string;
  project: string;
  runId: string;
  /** The hash of the run's thread, where all of that was opened. */
  thread: string | null;
  /** Already lowered to the project's ceiling. */
  level: Level;
}

export async function approvalsOf(userId: string): Promise<Approval[]> {
  const db = await database();
  const requests = await db.accessRequest.findMany({
    where: { askerId: userId, state: "approved", expiresAt: { gt: new Date() } },
    include: { project: { select: { ceiling: true } } },
    orderBy: { id: "asc" },
  });
  const approvals: Approval[] = [];
  for (const { id, projectName: project, runId, wholeThread, ...request } of requests) {
    const level = lowerOf(request.level, request.project.ceiling);
    const [run] = wholeThread
      ? await query<{ thread: string | null }>(
          db,
          sql`SELECT "thread" FROM "Run" WHERE "project" = ${project} AND "id" = ${runId}`,
        )
      : [];
    if (level !== null) approvals.push({ id, project, runId, thread: run?.thread ?? null, level });
  }
  return approvals;
}

/** An approval only raises: someone who has lost the project has lost its runs too. */
export function raisedLevel(
  own: Level | null,
  approvals: readonly Approval[],
  run: { project: string; id: string; thread: string | null },
): Level | null {
  if (own === null) return null;
  return approvals
    .filter(({ project }) => project === run.project)
    .filter(({ runId, thread }) => runId === run.id || (thread !== null && thread === run.thread))
    .reduce<Level | null>((level, approval) => higherOf(level, approval.level), own);
}
