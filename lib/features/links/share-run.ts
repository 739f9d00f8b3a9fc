import type * as z from "zod";
import { levelOnRun, levelToShow } from "../../access/levels";
import { addLink, listLinks, type CreatedLink, type ListedLink, type newLink } from "../../access/links/manage";
import { isAdmin, type Viewer } from "../../access/viewer";
import { openRun, runNotFound } from "../../reader/open-run";
import type { RunName } from "../../evidence/run-id";

export async function shareRun(viewer: Viewer, name: RunName, terms: z.infer<typeof newLink>): Promise<CreatedLink> {
  await openRun(viewer, name, "names", "share");
  const own = await levelOnRun(viewer, name);
  if (own === null) throw runNotFound();
  levelToShow(own, terms.level);
  return addLink(viewer, name, terms);
}

export async function linksOfRun(viewer: Viewer, name: RunName): Promise<ListedLink[]> {
  await openRun(viewer, name, "names", "share");
  return listLinks(viewer, isAdmin(viewer) ? "all" : "own", name);
}
