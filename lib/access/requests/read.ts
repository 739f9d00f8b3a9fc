import { database, type Prisma, type Rows } from "../../db/client";
import { storable } from "../../db/sql";
import { Refusal } from "../../errors/refusal";
import { LEVELS, reaches } from "../../levels/level";
import { levelsOfUser } from "../levels";
import { requireUser, type UserViewer, type Viewer } from "../viewer";
import type { AccessRequest, RequestState } from "./view";

const MAX_CLOSED = 100;

export const WITH_ASKER = { asker: { select: { email: true } } } as const;

export type RequestRow = Rows.AccessRequest & { asker: { email: string } };

export function requestStateOf({ state, expiresAt }: Rows.AccessRequest): RequestState {
  return state === "approved" && expiresAt !== null && expiresAt <= new Date() ? "expired" : (state as RequestState);
}

/** `row` is the viewer's own, or one that they may decide. */
export function requestViewOf(row: RequestRow, { userId }: UserViewer): AccessRequest {
  return {
    id: row.id,
    project: row.projectName,
    run: row.runId,
    thread: row.wholeThread,
    level: row.level,
    reason: row.reason,
    asker: row.asker.email,
    created_at: row.createdAt.toISOString(),
    state: requestStateOf(row),
    decided_by: row.decidedBy,
    expires_at: row.expiresAt?.toISOString() ?? null,
    may_decide: row.askerId !== userId,
  };
}

/** A person's own requests, and those that they may decide: all for an admin, and up to their level for an approver. */
async function knownTo({ userId, admin }: UserViewer): Promise<Prisma.AccessRequestWhereInput> {
  if (admin) return {};
  const levels = await levelsOfUser(userId);
  const named = await (await database()).approver.findMany({ where: { userId } });
  const decidable = named.map(({ projectName }) => ({
    projectName,
    level: { in: LEVELS.filter((level) => reaches(levels.get(projectName) ?? null, level)) },
  }));
  return { OR: [{ askerId: userId, projectName: { in: [...levels.keys()] } }, ...decidable] };
}

export async function findRequest(user: UserViewer, id: string): Promise<RequestRow> {
  const where = { AND: [{ id: storable(id) }, await knownTo(user)] };
  const row = await (await database()).accessRequest.findFirst({ where, include: WITH_ASKER });
  if (row !== null) return row;
  throw new Refusal(404, "not_found", "There is no such request, or it is not yours to decide. Check its id.");
}

export async function getRequest(viewer: Viewer, id: string): Promise<AccessRequest> {
  const user = requireUser(viewer);
  return requestViewOf(await findRequest(user, id), user);
}

/** All that wait or are in force, and then the latest of the rest. Each group has the newest first. */
export async function listRequests(
  viewer: Viewer,
  only: Prisma.AccessRequestWhereInput = {},
): Promise<AccessRequest[]> {
  const user = requireUser(viewer);
  const [db, known] = [await database(), await knownTo(user)];
  const find = (where: Prisma.AccessRequestWhereInput, take?: number): Promise<RequestRow[]> =>
    db.accessRequest.findMany({
      where: { AND: [known, only, where] },
      include: WITH_ASKER,
      orderBy: { createdAt: "desc" },
      take,
    });
  const now = new Date();
  const closed = { OR: [{ state: { notIn: ["pending", "approved"] } }, { expiresAt: { lte: now } }] };
  return [
    ...(await find({ state: "pending" })),
    ...(await find({ state: "approved", expiresAt: { gt: now } })),
    ...(await find(closed, MAX_CLOSED)),
  ].map((row) => requestViewOf(row, user));
}
