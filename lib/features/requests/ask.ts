import type * as z from "zod";
import { changeAccess } from "../../access/change";
import { levelsOf } from "../../access/levels";
import { findProject } from "../../access/projects";
import { approvalsOf } from "../../access/approved-requests";
import { requireUnderCeiling } from "../../access/requests/decide";
import { tellDeciders } from "../../access/requests/deciders";
import { listRequests, requestViewOf, WITH_ASKER, type RequestRow } from "../../access/requests/read";
import { askingAct } from "../../access/requests/reasons";
import type { AccessRequest, newRequest } from "../../access/requests/view";
import { requireUser, type Viewer } from "../../access/viewer";
import type { Tx } from "../../db/client";
import { storable } from "../../db/sql";
import { Refusal } from "../../errors/refusal";
import type { RunName } from "../../evidence/run-id";
import { reaches } from "../../levels/level";
import { openRun, runNotFound } from "../../reader/open-run";
import { maskedFor } from "../../store/keeping/keeping";

const MAX_PENDING = 50;

async function requireRoom(tx: Tx, askerId: string, { project, id }: RunName): Promise<void> {
  const pending = await tx.accessRequest.findMany({ where: { askerId, state: "pending" } });
  const earlier = pending.find(({ projectName, runId }) => projectName === project && runId === id);
  if (earlier !== undefined)
    throw new Refusal(409, "already_asked", "You have asked for this run already. Withdraw that request to ask anew.", {
      id: earlier.id,
    });
  if (pending.length >= MAX_PENDING)
    throw new Refusal(429, "too_many_requests", `${MAX_PENDING} of your requests are waiting. Withdraw some first.`);
}

export async function askForRun(
  viewer: Viewer,
  name: RunName,
  terms: z.infer<typeof newRequest>,
): Promise<AccessRequest> {
  const user = requireUser(viewer);
  const { level } = terms;
  const run = await openRun(user, name, "names", "share");
  if (reaches((await levelsOf(user)).get(name.project) ?? null, level))
    throw new Refusal(409, "level_held", `You have ${level} in this project already, so there is nothing to ask for.`);

  const data = {
    projectName: name.project,
    runId: name.id,
    wholeThread: terms.thread && run.row.thread !== null,
    level,
    askerId: user.userId,
  };
  const row = await changeAccess<RequestRow>(user, askingAct, async (tx) => {
    // A deletion waits for a change of access, so it either finds this reason or has left its tombstone.
    if ((await tx.tombstone.count({ where: { project: name.project, id: name.id } })) > 0) throw runNotFound();
    requireUnderCeiling(await findProject(tx, name.project), level);
    await requireRoom(tx, user.userId, name);
    const made = await tx.accessRequest.create({
      data: { ...data, reason: storable(await maskedFor(tx, name.project, terms.reason)) },
      include: WITH_ASKER,
    });
    await tellDeciders(tx, made);
    return made;
  });
  return requestViewOf(row, user);
}

/** The viewer's own: those for this run, and those in force for its thread. */
export async function requestsForRun(viewer: Viewer, name: RunName): Promise<AccessRequest[]> {
  const { userId: askerId } = requireUser(viewer);
  const { row } = await openRun(viewer, name, "names", "share");
  const ofThread = (await approvalsOf(askerId)).filter(({ thread }) => thread !== null && thread === row.thread);
  const OR = [{ runId: name.id }, { id: { in: ofThread.map(({ id }) => id) } }];
  return listRequests(viewer, { askerId, projectName: name.project, OR });
}
