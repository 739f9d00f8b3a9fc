import { levelsOf, levelToShow } from "../../access/levels";
import { addLink, listLinks, type CreatedLink, type LinkTerms, type ListedLink } from "../../access/links/manage";
import { isAdmin, type Viewer } from "../../access/viewer";
import { database } from "../../db/client";
import { siteSecrets } from "../../db/site-secrets";
import { runId, type RunName } from "../../evidence/run-id";
import type { Level } from "../../levels/level";
import { runNotFound } from "../../reader/open-run";
import { stepIdAt } from "../../reader/step-id-at";
import { maskedFor } from "../../store/keeping/keeping";
import { keptStep } from "../../store/scores/kept";

/** Their level in the project: what an approved request adds is for them alone. The run need not have begun. */
async function levelToShare(viewer: Viewer, { project, id }: RunName): Promise<Level> {
  const own = (await levelsOf(viewer)).get(project);
  if (own === undefined || !runId.safeParse(id).success) throw runNotFound();
  if (await (await database()).tombstone.findUnique({ where: { project_id: { project, id } } })) throw runNotFound();
  return own;
}

export async function shareRun(viewer: Viewer, name: RunName, terms: LinkTerms): Promise<CreatedLink> {
  const own = await levelToShare(viewer, name);
  levelToShow(own, terms.level);
  const label = terms.label && (await maskedFor(await database(), name.project, terms.label));
  const kept = terms.step && (await keptStep(await database(), await siteSecrets(), name, terms.step));
  // Below bodies, the hash of a hidden id would confirm a guess at it.
  const step = own === "bodies" || (await stepIdAt(name, kept, own)) === terms.step ? kept : null;
  return addLink(viewer, name, { ...terms, label, step });
}

export async function linksOfRun(viewer: Viewer, name: RunName): Promise<ListedLink[]> {
  await levelToShare(viewer, name);
  return listLinks(viewer, isAdmin(viewer) ? "all" : "own", name);
}
