import { noteListing } from "../../access/note-reads";
import type { Viewer } from "../../access/viewer";
import { database, type Rows } from "../../db/client";
import { join, query, sql, storable, type Sql } from "../../db/sql";
import { labelValue } from "../../index/labels";
import { reaches, type Level } from "../../levels/level";
import { threadHashes } from "../../reader/filter/conditions";
import { labelLevelsOf } from "../../reader/label-levels";
import type { RunView } from "../../reader/run-view";
import type { Scan } from "../../reader/scan";
import { scopeOf } from "../../reader/scope";
import { viewOf } from "../../reader/view";
import { costDoubtIn } from "./cost-doubt";
import { needsLevel, readGroups } from "./groups";
import type { ThreadPage, ThreadsQuery, UserPage, UsersQuery } from "./view";

async function levelIn(viewer: Viewer, project: string, asked: Level | undefined): Promise<Level> {
  return (await scopeOf(viewer, { project, level: asked })).get(project) as Level;
}

async function requireEndUsers(project: string, level: Level): Promise<void> {
  const needs = (await labelLevelsOf(project))("user");
  if (!reaches(level, needs)) throw needsLevel("Seeing end users", needs);
}

async function firstRunsOf(project: string, threads: readonly string[], level: Level): Promise<RunView[]> {
  if (threads.length === 0) return [];
  const firstOf = (thread: string): Sql => sql`(SELECT "runKey" FROM "GroupedRun" WHERE "project" = ${project}
    AND "kind" = 'thread' AND "value" = ${thread} ORDER BY "listedAt" LIMIT 1)`;
  const rows = await query<Rows.Run>(
    await database(),
    sql`SELECT * FROM "Run" WHERE "key" IN (${join(threads.map(firstOf))}) AND NOT "hidden"`,
  );
  const labelLevels = await labelLevelsOf(project);
  return rows.map((row) => viewOf(row, level, labelLevels));
}

export async function listThreads(
  viewer: Viewer,
  project: string,
  asked: ThreadsQuery,
  scan?: Scan,
): Promise<ThreadPage> {
  const level = await levelIn(viewer, project, asked.level);
  const among: Sql[] = [];
  if (asked.user !== undefined) {
    await requireEndUsers(project, level);
    among.push(sql`SELECT "theirs"."value" FROM "GroupedRun" AS "own" JOIN "GroupedRun" AS "theirs"
      ON "theirs"."runKey" = "own"."runKey" AND "theirs"."kind" = 'thread'
      WHERE "own"."project" = ${project} AND "own"."kind" = 'user' AND "own"."value" = ${labelValue(asked.user)}`);
  }
  if (asked.thread !== undefined) {
    // Below bodies, a hit would confirm a guess at the thread's id.
    const hashes = reaches(level, "bodies") ? await threadHashes([asked.thread], [project]) : [];
    among.push(join([storable(asked.thread), ...hashes]));
  }
  const { groups, next } = await readGroups({ project, kind: "thread", level, among }, asked, scan);
  const runs = await firstRunsOf(
    project,
    groups.map(({ id }) => id),
    level,
  );
  noteListing(viewer, "run.list", runs);
  const threads = groups.map((group) => {
    const { agent = null, thread_id, title, user } = runs.find(({ thread }) => thread === group.id) ?? {};
    return { ...group, agent, thread_id, title, user };
  });
  return { level, threads, next_cursor: next, ...(await costDoubtIn(project, level, asked)) };
}

export async function listUsers(viewer: Viewer, project: string, asked: UsersQuery, scan?: Scan): Promise<UserPage> {
  const level = await levelIn(viewer, project, asked.level);
  await requireEndUsers(project, level);
  const among = asked.user === undefined ? [] : [join([labelValue(asked.user)])];
  const { groups, next } = await readGroups({ project, kind: "user", level, among }, asked, scan);
  if (level === "bodies") noteListing(viewer, "run.list", [], [project]);
  return { level, users: groups, next_cursor: next, ...(await costDoubtIn(project, level, asked)) };
}
