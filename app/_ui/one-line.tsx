import clsx from "clsx";
import type { ReactElement, ReactNode } from "react";

/**
 * As much of a text's beginning as fits on a line. `truncate` cuts at the box's edge, which is where right-to-left words
 * after a Latin one begin. This wraps the text, which goes by its reading order, and shows the first line.
 */
export function OneLine({ className, children }: { className?: string; children: ReactNode }): ReactElement {
  return (
    <span dir="auto" className={clsx("first-line-only", className)}>
      <span>{children}</span>
    </span>
  );
}
