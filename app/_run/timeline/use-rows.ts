import { useDeferredValue, useMemo, useState } from "react";
import { soughtBy, stepHoldsWords } from "@/lib/features/search/in-run";
import { isPlumbing, rowsOf, type Row } from "@/lib/outline/tree/rows";
import type { TreeNode } from "@/lib/outline/tree/tree";
import { useBodyMatches } from "../data/use-body-matches";
import { useScene } from "../scene";
import { FILTERS } from "./filters";

export interface Rows {
  rows: Row[];
  filtered: boolean;
  /** Bodies are still being read for the words. */
  searching: boolean;
  setOpen: (id: string, open: boolean) => void;
  /** Opens every step above this one. */
  reveal: (node: TreeNode) => void;
}

const NONE: ReadonlySet<string> = new Set();

export function useRows(): Rows {
  const { source, tree, outline, address, chosen } = useScene();
  const query = useDeferredValue(address.find ?? "");
  const { found, through } = useBodyMatches(source, query);
  const filter = FILTERS.get(address.show ?? "");

  const matches = useMemo(() => {
    const sought = soughtBy(query);
    if (sought.words.length === 0) return filter?.test ?? null;
    return (node: TreeNode): boolean =>
      (filter?.test(node) ?? true) &&
      stepHoldsWords(
        node.step,
        sought,
        node.step.records.flatMap(({ item }) => found.get(item.n) ?? []),
      );
  }, [query, found, filter]);

  // What was closed before a search would hide its matches, so each search starts with everything open.
  const view = `${address.show} ${query}`;
  const [closed, setClosed] = useState({ view, ids: NONE });
  const collapsed = closed.view === view ? closed.ids : NONE;
  function change(edit: (ids: Set<string>) => void): void {
    const ids = new Set(collapsed);
    edit(ids);
    if (ids.size !== collapsed.size) setClosed({ view, ids });
  }

  const plumbing = Boolean(address.plumbing);
  const unfolded = chosen !== null && isPlumbing(chosen) ? chosen.step.id : null;
  const rows = useMemo(
    () => rowsOf(tree, { plumbing, collapsed, matches, chosen: unfolded }),
    [tree, plumbing, collapsed, matches, unfolded],
  );

  return {
    rows,
    filtered: matches !== null,
    searching: through < outline.after,
    setOpen: (id, open) => change((ids) => (open ? ids.delete(id) : ids.add(id))),
    reveal: (node) =>
      change((ids) => {
        for (let above = node.parent; above !== null; above = above.parent) ids.delete(above.step.id);
      }),
  };
}
