import * as z from "zod";
import { requireAdmin } from "../../access/change";
import { levelsOf } from "../../access/levels";
import { findProject } from "../../access/projects";
import type { Viewer } from "../../access/viewer";
import { database, type Prisma } from "../../db/client";
import { labelHash } from "../../db/label-hash";
import { siteSecrets } from "../../db/site-secrets";
import { storable } from "../../db/sql";
import { threadHash } from "../../db/thread-hash";
import { Refusal } from "../../errors/refusal";
import { reaches, type Level } from "../../levels/level";
import { LABEL_LEVELS, labelsFinding, labelValue, THREAD_HASH } from "../../index/labels";
import { runId } from "../../evidence/run-id";
import { wordOf } from "../../sources/fields";
import { DAY_MS } from "../../site/durations";
import type { Secrets } from "../../site/secrets";

export const ageInDays = z.int().min(1).max(99_999);

const project = z.string().min(1);
const label = { value: z.string().min(1), project: project.optional().describe("Every project, if left out.") };

const as_of = z
  .string()
  .regex(/^\d{1,15}(-\d{1,15}){3}$/, "must be the as_of of a count")
  .optional()
  .describe("From the count. Without it, the runs are those that match when the request arrives.");
const with_related = z.boolean().optional().describe("Also their child runs and later turns that name no end user.");

/** Which runs to delete or erase. Strict, so that a misspelt key cannot widen it. */
export const selection = z.discriminatedUnion("by", [
  z.strictObject({ by: z.literal("run"), project, value: runId, as_of }),
  z.strictObject({ by: z.literal("user"), ...label, with_related, as_of }),
  z.strictObject({ by: z.literal("tag"), ...label, as_of }),
  z.strictObject({
    by: z.literal("thread"),
    project,
    value: label.value.describe("Its hash, or the client's id."),
    as_of,
  }),
  z.strictObject({ by: z.literal("age"), project, days: ageInDays, as_of }),
  z.strictObject({ by: z.literal("project"), project, as_of }),
]);

export type RemovalSelection = z.infer<typeof selection>;

export interface RemovalScope {
  projects: string[];
  /** Projects that were left out, because the viewer's level there hides what the selection goes by. */
  skipped: string[];
}

/** Even a count says something of runs, so it needs the level that shows what it counts by. */
function levelNeeded({ by }: RemovalSelection): Level | null {
  if (by === "user" || by === "tag") return LABEL_LEVELS[by];
  if (by === "thread") return "bodies";
  return by === "run" ? "names" : null;
}

export async function removalScopeOf(actor: Viewer, chosen: RemovalSelection): Promise<RemovalScope> {
  requireAdmin(actor);
  const db = await database();
  const named = chosen.project === undefined ? undefined : await findProject(db, chosen.project);
  const names = (named ? [named] : await db.project.findMany({ orderBy: { name: "asc" } })).map(({ name }) => name);

  const needed = levelNeeded(chosen);
  const levels = await levelsOf(actor);
  const projects = names.filter((name) => needed === null || reaches(levels.get(name) ?? null, needed));
  if (projects.length > 0) return { projects, skipped: names.filter((name) => !projects.includes(name)) };
  throw new Refusal(
    403,
    "level_too_high",
    `Finding runs by this needs the level ${needed} in ${named?.name ?? "a project"}. Grant yourself that level, or use the runglass command on the server.`,
  );
}

/** By our clock, not the run's own, which a client may have wrong by years. */
export function heardBefore(chosen: RemovalSelection, now: number): number | undefined {
  return chosen.by === "age" ? now - chosen.days * DAY_MS : undefined;
}

/** A client's reader stores only the start of a long value. */
function storedFormsOf(value: string): string[] {
  return [...new Set([value, wordOf(value) ?? value])];
}

export function userHashesOf(secrets: Secrets, project: string, user: string): string[] {
  return storedFormsOf(user).map((form) => labelHash(secrets, project, "user", labelValue(form)));
}

export async function runsChosen(
  chosen: RemovalSelection,
  project: string,
  now: number,
): Promise<Prisma.RunWhereInput> {
  const secrets = await siteSecrets();
  switch (chosen.by) {
    case "run":
      return { project, id: chosen.value };
    case "user":
    case "tag": {
      const labels = storedFormsOf(chosen.value).flatMap((form) =>
        labelsFinding(secrets, project, chosen.by, labelValue(form)),
      );
      return { project, labels: { some: { project, OR: labels } } };
    }
    case "thread": {
      const db = await database();
      const hashes = { in: [storable(chosen.value)] };
      for (const form of storedFormsOf(chosen.value)) hashes.in.push(await threadHash(db, secrets, project, form));
      const labels = await db.label.findMany({ where: { project, kind: THREAD_HASH, value: hashes } });
      return { AND: { OR: [{ project, thread: hashes }, { key: { in: labels.map(({ runKey }) => runKey) } }] } };
    }
    case "age":
    case "project":
      return { project, heardAt: { lt: heardBefore(chosen, now) } };
  }
}

/** For the audit log, which every admin reads, and which therefore names no end user and no tag. */
export function wordingOf(chosen: RemovalSelection): { wording: string; subject?: string } {
  switch (chosen.by) {
    case "run":
      return { wording: "", subject: chosen.value };
    case "user":
      return { wording: ` of one end user${chosen.with_related ? ", related runs included" : ""}` };
    case "tag":
      return { wording: " with one tag" };
    case "thread":
      return { wording: " of one thread" };
    case "age":
      return { wording: ` older than ${chosen.days} ${chosen.days === 1 ? "day" : "days"}` };
    case "project":
      return { wording: ", all that the project had" };
  }
}
