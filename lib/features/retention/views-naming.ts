import type { Rows, Tx } from "../../db/client";
import { valuesNamed } from "../../reader/filter/table";
import { filterOfView } from "../../reader/saved-views";

const MIN_DISTINCT_ID = 6;
const AROUND_ID = /(?:["'’“”=:,;!?()<>[\]\s]|\.(?!\S))+/g;

function spaced(text: string): string {
  return ` ${text.toLowerCase().replace(AROUND_ID, " ").trim()} `;
}

function isAbout(view: Rows.SavedView, user: string): boolean {
  const filter = filterOfView(view);
  if ([...valuesNamed(filter, "user"), filter.q?.replaceAll('"', "").trim()].includes(user)) return true;
  // An id such as 42 or guest may well mean something else in a name or another filter.
  if (user.length < MIN_DISTINCT_ID || /^\p{L}+$/u.test(user)) return false;
  const typed = [
    view.name,
    filter.q ?? "",
    ...(["thread", "tag", "metadata"] as const).flatMap((name) => valuesNamed(filter, name)),
  ];
  return typed.some((text) => spaced(text).includes(spaced(user)));
}

/** For an end user who is deleted or erased: the views that filter by them, search for them or are named for them. */
export async function removeViewsNaming(tx: Tx, project: string, user: string): Promise<void> {
  for (const view of await tx.savedView.findMany({ where: { project } }))
    if (isAbout(view, user)) await tx.savedView.delete({ where: { id: view.id } });
}
