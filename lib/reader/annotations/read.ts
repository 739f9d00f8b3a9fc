// A run's notes and scores, as one level sees them. A share link reaches none of this.
import { requireMember, type Viewer } from "../../access/viewer";
import { database, type Rows } from "../../db/client";
import type { RunName } from "../../evidence/run-id";
import { LEVELS, reaches, type Level } from "../../levels/level";
import { openRun } from "../open-run";
import { stepIdAt } from "../step-id-at";
import {
  MAX_PAGE,
  type AnnotationQuery,
  type NotePage,
  type NoteView,
  type ScorePage,
  type ScoreType,
  type ScoreView,
} from "../annotation-views";

type Authored<Row> = Row & { author: { email: string } | null };
type Range = Omit<AnnotationQuery, "level">;

export const WITH_AUTHOR = { author: { select: { email: true } } } as const;

const FIRST_PAGE: Range = { limit: MAX_PAGE };

export function levelsUpTo(level: Level): Level[] {
  return LEVELS.filter((each) => reaches(level, each));
}

export async function noteViewOf(row: Authored<Rows.Note>, level: Level): Promise<NoteView> {
  return {
    id: row.id,
    text: row.text,
    step: await stepIdAt({ project: row.project, id: row.runId }, row.step, level),
    reply_to: row.parentId,
    level: row.level,
    author: row.author?.email ?? null,
    created_at: row.createdAt.toISOString(),
    edited_at: row.editedAt?.toISOString() ?? null,
    resolved: row.resolvedAt !== null,
  };
}

export async function scoreViewOf(row: Authored<Rows.Score>, level: Level): Promise<ScoreView> {
  const { number, label, comment } = row;
  return {
    name: row.name,
    type: row.type as ScoreType,
    ...(number !== null && { value: row.type === "boolean" ? number === 1 : number }),
    ...(reaches(level, "bodies") && {
      ...(number === null ? { value: label } : { label: label ?? undefined }),
      comment,
    }),
    step: await stepIdAt({ project: row.project, id: row.runId }, row.step, level),
    author: row.author?.email ?? null,
    created_at: new Date(row.createdAt).toISOString(),
  };
}

/** A deleted note stays for the sake of its replies, and only for those who can read one. */
export function notesShownAt(level: Level): { level: { in: Level[] }; OR: object[] } {
  const readable = { level: { in: levelsUpTo(level) } };
  return { ...readable, OR: [{ text: { not: "" } }, { replies: { some: readable } }] };
}

function sliceOf({ cursor, limit }: Range): { skip: number; take: number } {
  return { skip: Number(cursor ?? 0), take: limit + 1 };
}

function nextCursor(found: readonly unknown[], { cursor, limit }: Range): string | null {
  return found.length > limit ? String(Number(cursor ?? 0) + limit) : null;
}

/** Oldest first. The caller answers for the level. */
export async function notesAt({ project, id }: RunName, level: Level, range = FIRST_PAGE): Promise<NotePage> {
  const [gte, lt] = [range.since, range.until].map((time) => (time === undefined ? time : new Date(time)));
  const rows = await (
    await database()
  ).note.findMany({
    where: { project, runId: id, ...notesShownAt(level), createdAt: { gte, lt } },
    include: WITH_AUTHOR,
    orderBy: [{ createdAt: "asc" }, { id: "asc" }],
    ...sliceOf(range),
  });
  const notes = await Promise.all(rows.slice(0, range.limit).map((row) => noteViewOf(row, level)));
  return { notes, next_cursor: nextCursor(rows, range) };
}

/** Oldest first, and none below `usage`. The caller answers for the level. */
export async function scoresAt({ project, id }: RunName, level: Level, range = FIRST_PAGE): Promise<ScorePage> {
  if (!reaches(level, "usage")) return { scores: [], next_cursor: null };
  const [gte, lt] = [range.since, range.until].map((time) => (time === undefined ? time : Date.parse(time)));
  const rows = await (
    await database()
  ).score.findMany({
    where: { project, runId: id, createdAt: { gte, lt } },
    include: WITH_AUTHOR,
    // The id comes last, since it may be a hash of hidden words.
    orderBy: (["createdAt", "name", "step", "type", "number", "id"] as const).map((column) => ({ [column]: "asc" })),
    ...sliceOf(range),
  });
  const scores = await Promise.all(rows.slice(0, range.limit).map((row) => scoreViewOf(row, level)));
  return { scores, next_cursor: nextCursor(rows, range) };
}

export async function getNotes(viewer: Viewer, name: RunName, query: AnnotationQuery): Promise<NotePage> {
  return notesAt(name, (await openRun(requireMember(viewer), name, query.level)).level, query);
}

export async function getScores(viewer: Viewer, name: RunName, query: AnnotationQuery): Promise<ScorePage> {
  return scoresAt(name, (await openRun(requireMember(viewer), name, query.level)).level, query);
}
