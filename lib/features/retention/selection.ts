import * as z from "zod";
import { requireAdmin } from "../../access/change";
import { levelsOf } from "../../access/levels";
import { findProject } from "../../access/projects";
import type { Viewer } from "../../access/viewer";
import { database, type Prisma } from "../../db/client";
import { Refusal } from "../../errors/refusal";
import { reaches, type Level } from "../../levels/level";
import { LABEL_LEVELS, labelValue } from "../../index/labels";
import { runId } from "../../evidence/run-id";
import { DISCARDED } from "../../store/removal/purge";

const DAY_MS = 24 * 60 * 60 * 1000;

export const ageInDays = z.int().min(1).max(99_999);

const project = z.string().min(1);
const label = { value: z.string().min(1), project: project.optional().describe("Every project, if left out.") };

/** Which runs to delete. Strict, so that a misspelt key cannot widen it. */
export const selection = z.discriminatedUnion("by", [
  z.strictObject({ by: z.literal("run"), project, value: runId }),
  z.strictObject({ by: z.literal("user"), ...label }),
  z.strictObject({ by: z.literal("tag"), ...label }),
  z.strictObject({ by: z.literal("age"), project, days: ageInDays }),
  z.strictObject({ by: z.literal("project"), project }),
]);

export type Selection = z.infer<typeof selection>;

export interface Scope {
  projects: string[];
  /** Projects that were left out, because the viewer's level there hides what the selection goes by. */
  skipped: string[];
}

/** Even a count says something of runs, so it needs the level that shows what it counts by. */
function levelNeeded({ by }: Selection): Level | null {
  if (by === "user" || by === "tag") return LABEL_LEVELS[by];
  return by === "run" ? "names" : null;
}

export async function scopeOf(actor: Viewer, chosen: Selection): Promise<Scope> {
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
    `Finding runs by this needs the level ${needed} in ${named?.name ?? "a project"}. Grant yourself that level, or run "runglass delete" on the server.`,
  );
}

function conditionOf(chosen: Selection): Prisma.RunWhereInput {
  switch (chosen.by) {
    case "run":
      return { id: chosen.value };
    case "user":
    case "tag":
      return { labels: { some: { kind: chosen.by, value: labelValue(chosen.value) } } };
    case "age":
      // By our clock, not the run's own, which a client may have wrong by years.
      return { heardAt: { lt: Date.now() - chosen.days * DAY_MS } };
    case "project":
      return {};
  }
}

export function runsChosen(chosen: Selection, project: string): Prisma.RunWhereInput {
  return { project, NOT: { id: { startsWith: DISCARDED } }, ...conditionOf(chosen) };
}
