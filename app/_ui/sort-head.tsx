import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import type { ComponentProps, ReactElement } from "react";

/** A row that takes the focus comes out from under the head. The head itself must not, or the list would scroll for it. */
export const LIST_SCROLLER = "relative scroll-pt-10 overflow-auto has-[thead:focus-within]:scroll-pt-0";
export const LIST_HEAD = "sticky top-0 z-10 bg-surface shadow-[inset_0_-1px_var(--color-line)]";
export const LIST_HEAD_ROW = "h-8 text-xs text-faint *:truncate *:px-2 *:font-medium";

interface SortHeadProps extends ComponentProps<"th"> {
  /** Undefined while the list is sorted by another column. */
  order: "asc" | "desc" | undefined;
  onSort: () => void;
}

export function SortHead({ order, onSort, children, ...rest }: SortHeadProps): ReactElement {
  const Arrow = order === "asc" ? ArrowUp : ArrowDown;
  return (
    <th {...rest} aria-sort={order && (order === "asc" ? "ascending" : "descending")}>
      <button
        type="button"
        onClick={onSort}
        className={clsx(
          "group inline-flex h-7 items-center gap-1 -outline-offset-1 hover:text-ink",
          order && "text-ink",
        )}
      >
        <Arrow className={clsx("size-3 shrink-0", !order && "opacity-0 group-hover:opacity-50")} />
        <span>{children}</span>
      </button>
    </th>
  );
}
