"use client";

import clsx from "clsx";
import { useLayoutEffect, useRef, type ComponentProps, type ReactElement } from "react";

interface ListPaneProps extends Omit<ComponentProps<"div">, "ref"> {
  cursor: string | number | null | undefined;
  /** Whatever else opens the list at its top when it changes. */
  order?: string | null;
}

/**
 * One page of a list, with the buttons that turn it. Another page is drawn anew, and takes the focus that went with
 * them. Another order is not, so that a heading that sorts keeps it.
 */
export function ListPane({ cursor, order, className, ...rest }: ListPaneProps): ReactElement {
  const pane = useRef<HTMLDivElement>(null);
  const shown = useRef(cursor);
  useLayoutEffect(() => void pane.current?.scrollTo(0, 0), [order]);
  // Before `KeepFocus` would choose a control.
  useLayoutEffect(() => {
    if (shown.current !== cursor && document.activeElement === document.body)
      pane.current?.focus({ preventScroll: true });
    shown.current = cursor;
  }, [cursor]);
  return <div key={cursor} ref={pane} tabIndex={-1} {...rest} className={clsx("outline-none", className)} />;
}
