import type { Viewer } from "../../access/viewer";
import type { RunClass } from "../../index/totals/kinds";
import { reaches, type Level } from "../../levels/level";
import { catchUp } from "../../reader/catch-up";
import { hiddenFiltersUsed } from "../../reader/filter/hidden";
import type { RunFilter } from "../../reader/filter/query";
import { labelLevelsOf } from "../../reader/label-levels";
import { countsSamples } from "../../reader/samples";
import type { Scan } from "../../reader/scan";
import { highestIn, scopeOf } from "../../reader/scope";
import type { Caveats } from "./view";

export interface SelectedProject {
  name: string;
  level: Level;
  /** The level that its agents are named at, which is higher where an admin has opened their names. */
  agentLevel: Level;
  classes: RunClass[];
}

/** The runs that a read adds up. */
export interface OverviewSelection {
  projects: SelectedProject[];
  /** The highest of their levels. */
  level: Level;
  filter: RunFilter;
  scan?: Scan;
  caveats: Caveats;
}

export async function select(viewer: Viewer, filter: RunFilter, scan?: Scan): Promise<OverviewSelection> {
  const scope = await scopeOf(viewer, filter);
  const isBehind = await catchUp([...scope.keys()]);
  const projects: SelectedProject[] = [];
  for (const [name, level] of scope) {
    const own = (await countsSamples(name)) ? "sample" : "own";
    const agentLevel = reaches(level, (await labelLevelsOf(name))("agent")) ? "bodies" : level;
    projects.push({ name, level, agentLevel, classes: filter.include ? [own, filter.include] : [own] });
  }
  const hidden = await hiddenFiltersUsed(scope, filter);
  const caveats = { is_behind: isBehind, hidden_filters: hidden.length > 0 ? hidden : undefined };
  return { projects, level: highestIn(scope.values()) ?? "names", filter, scan, caveats };
}
