import { noteListing } from "../../access/note-reads";
import { requireUser, type Viewer } from "../../access/viewer";
import { withAnnotations } from "../../reader/annotations/listed";
import type { ListedRun, RunPage } from "../../reader/run-view";
import { candidatesOf, narrowedToIds, type Candidate, type Search } from "./candidates";
import { findMatch } from "./match";
import { cursorOf, placeAt, type Place } from "./order";
import { hiddenFiltersUsed } from "../../reader/filter/hidden";
import { Phrase } from "../../reader/filter/phrase";
import type { RunQuery } from "./query";
import { labelLevelsOf, type LabelLevels } from "../../reader/label-levels";
import { projectsAt, scopeOf } from "../../reader/scope";
import { viewOf } from "../../reader/view";

/** After turning down this many of the index's candidates, a page is sent short, with its cursor. */
const MAX_TURNED_DOWN = 200;

async function listed(
  candidate: Candidate,
  phrase: Phrase | null,
  withMatch: boolean,
  labelLevels: LabelLevels,
): Promise<ListedRun | null> {
  const needsLog = phrase !== null && (withMatch || phrase.unproven.length > 0);
  const match = needsLog ? await findMatch(candidate, phrase) : null;
  if (match === "absent") return null;
  return { ...viewOf(candidate.row, candidate.level, labelLevels), ...(withMatch && match !== null && { match }) };
}

async function findPage(given: Search, query: RunQuery, matches: boolean): Promise<RunPage> {
  const search = await narrowedToIds(given);
  let after: Place | null = query.cursor === undefined ? null : placeAt(query.cursor);
  const runs: ListedRun[] = [];
  const labelLevels = new Map<string, LabelLevels>();
  for (let turnedDown = 0; ;) {
    const candidates = await candidatesOf(search, after, query.limit + 1);
    for (const candidate of candidates) {
      if (after !== null && (runs.length === query.limit || turnedDown === MAX_TURNED_DOWN))
        return { runs, next_cursor: cursorOf(after) };
      const { project } = candidate.row;
      const levels = labelLevels.get(project) ?? (await labelLevelsOf(project));
      labelLevels.set(project, levels);
      const run = await listed(candidate, search.phrase, matches, levels);
      if (run === null) turnedDown++;
      else runs.push(run);
      after = candidate.place;
    }
    if (candidates.length <= query.limit) return { runs, next_cursor: null };
  }
}

/** A page of the runs that match, each found, sorted and shown by what the viewer's level in its project shows. */
export async function listRuns(
  viewer: Viewer,
  query: RunQuery,
  { download = false, sampled, scan }: { download?: boolean } & Pick<Search, "sampled" | "scan"> = {},
): Promise<RunPage> {
  const scope = await scopeOf(viewer, query);
  const phrase = query.q?.trim() ? new Phrase(query.q) : null;
  const starredBy = query.starred && requireUser(viewer).userId;
  const search: Search = { scope, filter: query, phrase, starredBy, sampled, scan };
  const page = await findPage(search, query, !download);
  const action = download ? "run.export" : query.q?.trim() ? "run.search" : "run.list";
  noteListing(viewer, action, page.runs, projectsAt(scope, "bodies"));
  const hidden = await hiddenFiltersUsed(scope, query);
  return {
    ...page,
    runs: await withAnnotations(viewer, page.runs),
    ...(hidden.length > 0 && { hidden_filters: hidden }),
  };
}
