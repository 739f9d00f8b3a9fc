import { useEffect, useRef, type ComponentProps } from "react";
import { useKeys } from "./use-keys";

/** For a row of a list, and for the link that makes all of it clickable, which is the row's first. */
export const LINKED_ROW =
  "relative h-9 border-b text-muted *:truncate *:px-2 hover:bg-sunken has-checked:bg-accent-soft has-focus-visible:bg-accent-soft max-sm:h-13";
export const COVERING_LINK =
  "truncate font-medium text-ink outline-none after:absolute after:inset-0 after:-outline-offset-2 after:outline-accent focus-visible:after:outline-2";
export const TWO_LINES_ON_PHONE = "max-sm:line-clamp-2 max-sm:wrap-anywhere max-sm:whitespace-normal";

/** The address that was opened from a list, so that going back returns to its row. */
let lastOpened: string | null = null;

function remember(link: HTMLAnchorElement | null): void {
  lastOpened = link?.pathname ?? null;
}

/** J, K and the arrows move through a table's rows. Spread the result on its body. */
export function useRowKeys(): ComponentProps<"tbody"> {
  const ref = useRef<HTMLTableSectionElement>(null);
  function focusBy(rows: number): void {
    const all = [...(ref.current?.rows ?? [])];
    const row = all[Math.max(0, all.findIndex((each) => each.contains(document.activeElement)) + rows)];
    row?.querySelector("a")?.focus({ preventScroll: true });
    row?.scrollIntoView({ block: "nearest" });
  }
  useEffect(() => {
    const links = [...(ref.current?.rows ?? [])].map((row) => row.querySelector("a"));
    links.find((link) => link?.pathname === lastOpened)?.focus();
    remember(null);
  }, []);
  useKeys({ j: () => focusBy(1), k: () => focusBy(-1) }, { repeat: true });
  return {
    ref,
    onClick: ({ target }) => remember((target as Element).closest("a")),
    onKeyDown(event) {
      const rows = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (rows === undefined) return;
      event.preventDefault();
      focusBy(rows);
    },
  };
}
