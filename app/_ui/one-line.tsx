import clsx from "clsx";
import type { ReactElement, ReactNode } from "react";
import { mixesDirections } from "./directions";

const FROM = { always: "first-line-only", sm: "sm:first-line-only", md: "md:first-line-only" };

interface OneLineProps {
  /** The width below which the text may take several lines. */
  from?: keyof typeof FROM;
  className?: string;
  children: ReactNode;
}

/**
 * As much of a text's beginning as fits on a line. `truncate` cuts at the box's edge, which is where right-to-left words
 * after a Latin one begin. This wraps the text, which goes by its reading order, and shows the first line.
 */
export function OneLine({ from = "always", className, children }: OneLineProps): ReactElement {
  return (
    <span dir="auto" className={clsx(FROM[from], className)}>
      <span>{children}</span>
    </span>
  );
}

/** A name inside a box with `truncate`. One of a single direction is left to the box, which already cuts it at its end. */
export function CutAtEnd({ from, children }: Omit<OneLineProps, "className">): ReactNode {
  return typeof children === "string" && mixesDirections(children) ? (
    <OneLine from={from}>{children}</OneLine>
  ) : (
    children
  );
}
