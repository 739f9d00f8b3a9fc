// Something about a run that waits for one person. An item holds no words, and its level is checked at each read.
import * as z from "zod";
import { database, type Prisma, type Tx } from "../db/client";
import { LEVELS, reaches, type Level } from "../levels/level";
import { levelsOf } from "./levels";
import { requireUser, type Viewer } from "./viewer";

export const INBOX_KINDS = ["mention", "reply", "access_request", "access_approved", "access_declined"] as const;

export type InboxKind = (typeof INBOX_KINDS)[number];

type ItemRow = Prisma.InboxItemGetPayload<{ include: { note: true } }>;

const SHOWN_ITEMS = 100;
const EXCERPT_LENGTH = 200;

export interface NewInboxItem {
  kind: InboxKind;
  /** The id of what it tells of. A person has one item of each kind for it. */
  subject: string;
  noteId?: string;
  project: string;
  runId: string;
  /** What its owner must hold in the project to see it. Null where it is for an admin, whatever their level. */
  level: Level | null;
  /** The address of whoever caused it. */
  actor: string;
}

export const inbox = z.object({
  unread: z.number(),
  items: z
    .array(
      z.object({
        id: z.string(),
        kind: z.enum(INBOX_KINDS),
        subject: z.string().describe("The id of the note or the access request."),
        project: z.string(),
        run: z.string(),
        actor: z.string(),
        text: z.string().optional().describe("How the note begins."),
        created_at: z.string(),
        read: z.boolean(),
      }),
    )
    .describe(`The newest ${SHOWN_ITEMS}, with the unread first.`),
});

export type Inbox = z.infer<typeof inbox>;

export async function addToInbox(tx: Tx, userIds: Iterable<string>, item: NewInboxItem): Promise<void> {
  const { subject, kind } = item;
  for (const userId of new Set(userIds)) {
    const create = { ...item, userId, createdAt: new Date() };
    await tx.inboxItem.upsert({ where: { subject_userId_kind: { subject, userId, kind } }, create, update: {} });
  }
}

/** For what no longer waits for anyone, such as a request that was decided. */
export async function removeFromInboxes(tx: Tx, subject: string, kind: InboxKind): Promise<void> {
  await tx.inboxItem.deleteMany({ where: { subject, kind } });
}

async function shownTo(viewer: Viewer): Promise<Prisma.InboxItemWhereInput> {
  const { userId, admin } = requireUser(viewer);
  const held = [...(await levelsOf(viewer))];
  const atLevels = LEVELS.map((level) => ({
    level,
    project: { in: held.flatMap(([project, own]) => (reaches(own, level) ? project : [])) },
  }));
  return { userId, OR: admin ? [...atLevels, { level: null }] : atLevels };
}

export async function readInbox(viewer: Viewer): Promise<Inbox> {
  const [db, shown] = [await database(), await shownTo(viewer)];
  const newest = (readAt: null | { not: null }, take: number): Promise<ItemRow[]> =>
    db.inboxItem.findMany({
      where: { ...shown, readAt },
      include: { note: true },
      orderBy: { createdAt: "desc" },
      take,
    });
  const unread = await newest(null, SHOWN_ITEMS);
  const rows = [...unread, ...(await newest({ not: null }, SHOWN_ITEMS - unread.length))];
  return {
    unread:
      unread.length < SHOWN_ITEMS ? unread.length : await db.inboxItem.count({ where: { ...shown, readAt: null } }),
    items: rows.map(({ id, kind, subject, project, runId, actor, note, createdAt, readAt }) => ({
      id,
      kind: kind as InboxKind,
      subject,
      project,
      run: runId,
      actor,
      text: note?.text.slice(0, EXCERPT_LENGTH).toWellFormed(),
      created_at: createdAt.toISOString(),
      read: readAt !== null,
    })),
  };
}

/** Those items, or else all that the viewer sees. */
export async function markRead(viewer: Viewer, ids?: string[]): Promise<void> {
  const where = { ...(await shownTo(viewer)), readAt: null, id: ids && { in: ids } };
  await (await database()).inboxItem.updateMany({ where, data: { readAt: new Date() } });
}
