import type { ReactElement } from "react";
import { fieldsIn, hiddenValuesIn } from "@/app/_filter/fields";
import { HiddenNote } from "@/app/_ui/hidden-note";
import type { ShellProject } from "@/app/_ui/shell/site-nav";
import { reaches, type Level } from "@/lib/levels/level";
import type { HiddenFilters } from "@/lib/reader/filter/hidden";
import type { ListAddress } from "./address";

const list = new Intl.ListFormat("en-US");

/** Says what the level hides, and above all from the search, the filters and the order, so that a short list is not taken for the whole truth. */
export function LevelNote({
  address,
  projects,
  hidden,
}: {
  hidden: HiddenFilters;
  address: ListAddress;
  projects: readonly ShellProject[];
}): ReactElement | null {
  function hides(names: readonly string[], words: string): string | false {
    const where =
      names.length === projects.length
        ? ""
        : ` in ${names.length > 3 ? `${names.length} projects` : list.format(names)}`;
    return names.length > 0 && `Your level${where} hides ${words}.`;
  }
  const below = (needed: Level, words: string): string | false =>
    hides(
      projects.flatMap(({ name, level }) => (reaches(level, needed) ? [] : [name])),
      words,
    );
  const unusable = fieldsIn(address).filter(({ name }) => name in hidden);
  const values = hiddenValuesIn(address, hidden);
  const notes = [
    address.q && below("bodies", "titles, prompts and answers, so only names and ids are searched"),
    hides(
      [...new Set(unusable.flatMap(({ name }) => hidden[name]?.projects ?? []))],
      `${list.format(unusable.map(({ label }) => `the ${label.toLowerCase()}`))}, so that filter matches nothing there`,
    ),
    hides(
      [...new Set(values.flatMap(({ projects }) => projects))],
      `${list.format(values.map(({ words }) => words))}, so no run is found by that`,
    ),
    (address.sort === "tokens" || address.sort === "cost") &&
      below("usage", `${address.sort}, so runs without it come last, by time`),
  ].filter(Boolean);
  const columns = projects.some(({ level }) => level === "usage")
    ? [below("bodies", "titles and errors"), below("usage", "tokens and cost")]
    : [below("usage", "titles, errors, tokens and cost")];
  const words = (notes.length > 0 ? notes : columns.filter(Boolean)).join(" ");
  if (words === "") return null;
  return <HiddenNote>{words}</HiddenNote>;
}
