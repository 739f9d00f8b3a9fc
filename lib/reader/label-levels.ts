import { database } from "../db/client";
import { query, sql, storable } from "../db/sql";
import type { LabelKind } from "../index/labels";
import type { Level } from "../levels/level";
import { levelOfLabel, openLabelsIn, type OpenLabels } from "../levels/open-labels";

/**
 * The level from which a label may be read, filtered and grouped by. `key` is a key of the metadata, or one tag. For
 * `agent` it is the level that reads a run's `wholeAgent`, where those below read its `agent`.
 */
export type LabelLevels = (kind: LabelKind | "agent", key?: string) => Level;

export function labelLevelsFrom(open: OpenLabels): LabelLevels {
  return (kind, key) =>
    kind === "model" || kind === "tool" || kind === "node" || kind === "graph_node"
      ? "names"
      : levelOfLabel(open, kind, key);
}

/** With nothing opened, which is also how a share link sees them. */
export const CLOSED_LABELS = labelLevelsFrom({});

export async function openLabelsOf(project: string): Promise<OpenLabels> {
  const [row] = await query<{ openLabels: string }>(
    await database(),
    sql`SELECT "openLabels" FROM "Project" WHERE "name" = ${storable(project)}`,
  );
  return openLabelsIn(row?.openLabels ?? "{}");
}

/** The one place that decides a label's level in a project. It is read each time, so closing one holds at once. */
export async function labelLevelsOf(project: string): Promise<LabelLevels> {
  return labelLevelsFrom(await openLabelsOf(project));
}
