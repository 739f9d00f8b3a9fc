import { database, transaction, type Prisma, type Rows, type Tx } from "../../db/client";
import { Refusal } from "../../errors/refusal";
import { reaches, type Level } from "../../levels/level";
import { record, type Act, type Actor } from "../audit-log";
import { changeAccess } from "../change";
import { addToInbox, removeFromInboxes } from "../inbox";
import { levelsOfUser } from "../levels";
import { findProject } from "../projects";
import { requireUser, type UserViewer, type Viewer } from "../viewer";
import { findRequest, getRequest, requestStateOf, WITH_ASKER, type RequestRow } from "./read";
import type { AccessRequest } from "./view";

export function requestAct(action: string, row: RequestRow, more = ""): Act {
  const { id, projectName: project, runId: subject, level, wholeThread, asker } = row;
  const detail = `${level}${wholeThread ? " on its thread" : ""} for ${asker.email}${more} (${id})`;
  return { action: `request.${action}`, project, subject, detail };
}

export function requireUnderCeiling({ ceiling }: Rows.Project, level: Level): void {
  if (reaches(ceiling, level)) return;
  throw new Refusal(
    403,
    "above_ceiling",
    `Nobody can have ${level} in this project, since its ceiling is ${ceiling ?? "none"}. An admin can raise that.`,
  );
}

/** Only from the state that was read, so that of two who decide at once the second is told. */
async function move(tx: Tx, row: RequestRow, data: Partial<Rows.AccessRequest>): Promise<void> {
  const { count } = await tx.accessRequest.updateMany({ where: { id: row.id, state: row.state }, data });
  if (count === 0) throw new Refusal(409, "already_decided", "Someone else has just decided this request.");
  await removeFromInboxes(tx, row.id, "access_request");
}

async function pendingFor(user: UserViewer, id: string): Promise<RequestRow> {
  const row = await findRequest(user, id);
  if (row.askerId === user.userId)
    throw new Refusal(403, "own_request", "Nobody decides their own request. Ask an admin or an approver.");
  if (row.state === "pending") return row;
  throw new Refusal(409, "already_decided", `This request no longer waits: its state is ${requestStateOf(row)}.`);
}

async function decide(tx: Tx, { email }: UserViewer, row: RequestRow, expiresAt: Date | null): Promise<void> {
  const state = expiresAt === null ? "declined" : "approved";
  await move(tx, row, { state, expiresAt, decidedBy: email, decidedAt: new Date() });
  const { id: subject, projectName: project, runId } = row;
  await addToInbox(tx, [row.askerId], {
    kind: `access_${state}`,
    subject,
    project,
    runId,
    level: "names",
    actor: email,
  });
}

export async function approveRequest(viewer: Viewer, id: string, minutes: number): Promise<AccessRequest> {
  const user = requireUser(viewer);
  const row = await pendingFor(user, id);
  // An approval only raises a level, so this one would open nothing now, and open the run unnoticed later.
  if (!(await levelsOfUser(row.askerId)).has(row.projectName))
    throw new Refusal(
      409,
      "asker_has_no_level",
      `${row.asker.email} no longer has access to this project, so an approval would show them nothing. Decline it.`,
    );
  const expiresAt = new Date(Date.now() + minutes * 60_000);
  await changeAccess(user, requestAct("approve", row, ` until ${expiresAt.toISOString()}`), async (tx) => {
    requireUnderCeiling(await findProject(tx, row.projectName), row.level);
    await decide(tx, user, row, expiresAt);
  });
  return getRequest(user, id);
}

export async function declineRequest(viewer: Viewer, id: string): Promise<AccessRequest> {
  const user = requireUser(viewer);
  const row = await pendingFor(user, id);
  await changeAccess(user, requestAct("decline", row), (tx) => decide(tx, user, row, null));
  return getRequest(user, id);
}

/** Withdraws a request that waits, or cuts an approved one short. */
export async function endRequest(viewer: Viewer, id: string): Promise<void> {
  const row = await findRequest(requireUser(viewer), id);
  if (!["pending", "approved"].includes(requestStateOf(row))) return;
  const expiresAt = row.expiresAt && new Date();
  await changeAccess(viewer, requestAct("end", row), (tx) => move(tx, row, { state: "ended", expiresAt }));
}

/** Requests go with their runs and their askers. One that still waits or is in force ends here, and the log says so. */
export async function removeRequests(tx: Tx, actor: Actor, where: Prisma.AccessRequestWhereInput): Promise<void> {
  const rows = await tx.accessRequest.findMany({ where, include: WITH_ASKER });
  const open = rows.filter((row) => ["pending", "approved"].includes(requestStateOf(row)));
  if (open.length > 0)
    await record(
      tx,
      actor,
      open.map((row) => requestAct("end", row)),
    );
  for (const { id } of open) await removeFromInboxes(tx, id, "access_request");
  await tx.accessRequest.deleteMany({ where });
}

/** Access ends by the clock, with or without this. It only puts the end on the record. */
export async function recordExpiries(): Promise<void> {
  const due = { state: "approved", expiresAt: { lte: new Date() } };
  for (const row of await (await database()).accessRequest.findMany({ where: due, include: WITH_ASKER })) {
    await transaction(async (tx) => {
      const { count } = await tx.accessRequest.updateMany({
        where: { ...due, id: row.id },
        data: { state: "expired" },
      });
      const act = requestAct("expire", row, ` at ${row.expiresAt?.toISOString()}`);
      if (count > 0) await record(tx, { actor: "server", via: "server" }, [act]);
    });
  }
}
