// A request that waits is in the inbox of each person who may decide it now, whoever could when it was made.
import type { Tx } from "../../db/client";
import { addToInbox } from "../inbox";
import { WITH_ASKER, type RequestRow } from "./read";

export async function tellDeciders(tx: Tx, row: RequestRow): Promise<void> {
  const { id: subject, projectName: project, runId, askerId, asker } = row;
  const deciders = await tx.user.findMany({
    where: {
      id: { not: askerId },
      disabledAt: null,
      OR: [{ admin: true }, { approves: { some: { projectName: project } } }],
    },
  });
  // An approver's item shows only while they hold the level that is asked for.
  const untold = new Map(deciders.map(({ id, admin }) => [id, admin ? null : row.level]));
  const kind = "access_request";
  for (const { id, userId, level } of await tx.inboxItem.findMany({ where: { subject, kind } })) {
    const due = untold.get(userId);
    if (due === undefined) await tx.inboxItem.deleteMany({ where: { id } });
    else if (due !== level) await tx.inboxItem.updateMany({ where: { id }, data: { level: due } });
    untold.delete(userId);
  }
  for (const [userId, level] of untold)
    await addToInbox(tx, [userId], { kind, subject, project, runId, level, actor: asker.email });
}

/** Call it in each commit that changes who is an admin, or who approves in `project`. */
export async function retellDeciders(tx: Tx, project?: string): Promise<void> {
  const where = { state: "pending", projectName: project };
  for (const row of await tx.accessRequest.findMany({ where, include: WITH_ASKER, orderBy: { createdAt: "asc" } }))
    await tellDeciders(tx, row);
}
