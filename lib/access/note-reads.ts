// Reads by command are left out: whoever has the command line can read the database with no trace anyway.
import type { Level } from "../levels/level";
import { actorOf, note } from "./audit-log";
import type { Viewer } from "./viewer";

/** The audit log's actions for reads, each with the level that it was at. */
export const READ_LEVELS = {
  "run.read": "bodies",
  "run.export": "bodies",
  "run.search": "bodies",
  "run.list": "bodies",
  "run.open_usage": "usage",
  "run.open_names": "names",
} as const satisfies Record<string, Level>;

export type ReadAction = keyof typeof READ_LEVELS;

/** A read of one run, at any level. */
export function noteRead(
  viewer: Viewer,
  run: { project: string; id: string },
  level: Level,
  purpose: "read" | "export",
): void {
  if (viewer.kind === "operator") return;
  const action: ReadAction = level === "bodies" ? `run.${purpose}` : `run.open_${level}`;
  const detail = viewer.kind === "link" ? viewer.linkId : undefined;
  note(actorOf(viewer), { action, project: run.project, subject: run.id, detail });
}

/**
 * A list, search or download, with the runs whose words it showed, which are those at bodies. `projects` were looked
 * through at bodies, whatever was found. The words of a search are left out: they are what someone expects a run to say.
 */
export function noteListing(
  viewer: Viewer,
  action: "run.list" | "run.search" | "run.export",
  runs: readonly { project: string; id: string; level: Level }[],
  projects: readonly string[] = [],
): void {
  if (viewer.kind === "operator") return;
  const shown = new Map(projects.map((project) => [project, new Set<string>()]));
  for (const { project, id, level } of runs)
    if (level === "bodies") shown.set(project, (shown.get(project) ?? new Set<string>()).add(id));
  const detail = viewer.kind === "link" ? viewer.linkId : undefined;
  for (const [project, ids] of shown) note(actorOf(viewer), { action, project, detail }, ids);
}
