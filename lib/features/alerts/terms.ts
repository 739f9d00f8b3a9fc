// What a person may set an alert to. They become its owner, so it is held to their level and their views.
import { levelToShow } from "../../access/levels";
import { readProject } from "../../access/read-project";
import type { Viewer } from "../../access/viewer";
import { isRefusal, Refusal } from "../../errors/refusal";
import { reaches } from "../../levels/level";
import { findView } from "../../reader/saved-views";
import { settings } from "../../site/settings";
import { addressesOf, systemResolver } from "./address";
import { KINDS } from "./kinds";
import type { NewAlert } from "./view";

type Terms = Pick<NewAlert, "when" | "level" | "limit" | "view">;

function invalid(message: string): Refusal {
  return new Refusal(400, "invalid_request", message);
}

export async function checkTerms(
  viewer: Viewer,
  project: string,
  { when, level, limit, view: id }: Terms,
): Promise<void> {
  const { level: own } = await readProject(viewer, project);
  if (own === null)
    throw new Refusal(403, "level_too_high", "An alert shows no more than its owner sees. Give yourself a level here.");
  levelToShow(own, level);
  if ((when === "failure_rate" || when === "daily_cost") !== (limit !== undefined))
    throw invalid(`"limit" goes with failure_rate, as a percentage, and with daily_cost, in US dollars. Both need it.`);
  if (when === "failure_rate" && (limit ?? 0) >= 100) throw invalid(`"limit" is a percentage, and must be below 100.`);
  if ((when === "view") !== (id !== undefined))
    throw invalid(`"view" is the id of a saved view. An alert on a view needs it, and no other takes it.`);
  const view = id === undefined ? undefined : await findView(viewer, id);
  if (view !== undefined && view.project !== project) throw invalid("That view belongs to another project.");
  const needs = view?.level ?? KINDS[when].needs;
  if (!reaches(level, needs))
    throw invalid(`This alert would tell what only ${needs} shows. Give it that level, if its readers may know.`);
}

/** A name that does not resolve yet may later. Every attempt checks it again. */
export async function checkedAddress(given: string): Promise<string> {
  const url = new URL(given);
  await addressesOf(url, settings().alertHosts, systemResolver).catch((error: unknown) => {
    if (isRefusal(error)) throw error;
  });
  return url.href;
}
