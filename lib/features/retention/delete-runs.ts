import { DEFAULT_PROJECT } from "../../access/projects";
import type { Viewer } from "../../access/viewer";
import { transaction } from "../../db/client";
import { makeRoomForRemoval } from "../../site/reserve";
import { queueJob } from "../../store/jobs/job";
import { finishJob } from "../../store/jobs/runner";
import { removeWaitingScores } from "../../store/removal/annotations";
import { deleting } from "./deletion-job";
import { matchAsConfirmed, orderOf, reportOf, type Deletion } from "./matches";
import { heardBefore, type RemovalSelection } from "./selection";
import { removeViewsNaming } from "./views-naming";

/** Deletes the chosen runs for good. A whole project goes with its keys and grants, unless it is `default`. */
export async function deleteRuns(actor: Viewer, chosen: RemovalSelection): Promise<Deletion> {
  const matches = await matchAsConfirmed(actor, chosen);
  const { targets, time } = matches;
  const removedProject = chosen.by === "project" && chosen.project !== DEFAULT_PROJECT ? chosen.project : undefined;
  await makeRoomForRemoval();
  const id = await transaction(async (tx) => {
    // So that no more runs arrive.
    if (removedProject !== undefined) await tx.token.deleteMany({ where: { projectName: removedProject } });
    if (chosen.by === "project" || chosen.by === "age")
      await removeWaitingScores(tx, chosen.project, heardBefore(chosen, time) ?? time + 1);
    if (chosen.by === "user") for (const { project } of targets) await removeViewsNaming(tx, project, chosen.value);
    return queueJob(tx, deleting, {
      title: `Deleting runs${chosen.project === undefined ? "" : ` in ${chosen.project}`}`,
      input: { ...orderOf(actor, chosen, matches), removedProject },
    });
  });
  return reportOf(matches, await finishJob(deleting, id));
}
