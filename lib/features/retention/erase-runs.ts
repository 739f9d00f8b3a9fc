import type { Viewer } from "../../access/viewer";
import { transaction } from "../../db/client";
import { siteSecrets } from "../../db/site-secrets";
import { makeRoomForRemoval } from "../../site/reserve";
import { queueJob } from "../../store/jobs/job";
import { finishJob } from "../../store/jobs/runner";
import { eraseWaitingScores } from "../../store/removal/annotations";
import { erasing } from "./erasure-job";
import { matchAsConfirmed, orderOf, reportOf, type Deletion } from "./matches";
import { heardBefore, userHashesOf, type RemovalSelection } from "./selection";
import { removeViewsNaming } from "./views-naming";

/** Erases the bodies of the chosen runs for good, and keeps what `usage` shows of them. */
export async function eraseRuns(actor: Viewer, chosen: RemovalSelection): Promise<Deletion> {
  const matches = await matchAsConfirmed(actor, chosen);
  const { targets, time } = matches;
  const secrets = await siteSecrets();
  const users: [string, string][] = [];
  await makeRoomForRemoval();
  const id = await transaction(async (tx) => {
    if (chosen.by === "project" || chosen.by === "age")
      await eraseWaitingScores(tx, chosen.project, heardBefore(chosen, time) ?? time + 1);
    if (chosen.by === "user") {
      for (const { project } of targets) {
        for (const hash of userHashesOf(secrets, project, chosen.value)) users.push([project, hash]);
        await removeViewsNaming(tx, project, chosen.value);
      }
    }
    return queueJob(tx, erasing, {
      title: `Erasing bodies${chosen.project === undefined ? "" : ` in ${chosen.project}`}`,
      input: { ...orderOf(actor, chosen, matches), users },
    });
  });
  return reportOf(matches, await finishJob(erasing, id));
}
