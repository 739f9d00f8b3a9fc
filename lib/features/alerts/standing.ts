// What an alert may tell today. It is worked out for each check and each attempt, so a lowered level holds at once.
import { levelsOfUser } from "../../access/levels";
import { database, type Rows } from "../../db/client";
import { lowerOf, reaches, type Level } from "../../levels/level";
import { levelOfView } from "../../reader/saved-views";
import { KINDS, type AlertKind } from "./kinds";

export interface ActiveAlert extends Rows.Alert {
  when: AlertKind;
  /** No higher than its owner's. */
  level: Level;
  view: Rows.SavedView | null;
}

export type AlertStanding = { level: Level | null } & (
  { active: ActiveAlert; silenced: null } | { active: null; silenced: string }
);

export async function standingOfAlert(alert: Rows.Alert): Promise<AlertStanding> {
  const when = alert.when as AlertKind;
  const level = lowerOf(alert.level, (await levelsOfUser(alert.ownerId)).get(alert.project) ?? null);
  const silenced = (why: string): AlertStanding => ({ level, active: null, silenced: why });
  if (level === null) return silenced("Its owner no longer has a level in this project.");

  const where = { id: alert.viewId ?? "", OR: [{ shared: true }, { authorId: alert.ownerId }] };
  const view = when === "view" ? await (await database()).savedView.findFirst({ where }) : null;
  if (when === "view" && view === null) return silenced("Its view has been deleted, or is no longer shared.");
  const needs = view === null ? KINDS[when].needs : await levelOfView(view);
  if (!reaches(level, needs)) return silenced(`It needs the level ${needs}, and has ${level}.`);
  if (alert.paused) return silenced("It is paused.");
  return { level, active: { ...alert, when, level, view }, silenced: null };
}
