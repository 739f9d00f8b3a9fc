import Link from "next/link";
import type { ReactElement, ReactNode } from "react";
import { CutAtEnd } from "./one-line";
import { withQuery } from "./paths";

/** The runs of a project that have a label. */
export function labelPath({ project }: { project: string }, label: string, value: string): string {
  return withQuery("/", { project, [label]: value });
}

/** A thread's id where the level shows it, and otherwise the start of its hash. */
export function threadName(hash: string, id: string | null | undefined): string {
  return id ?? hash.slice(0, 8);
}

/** A quiet link, which stays above the link that covers its row. */
export function LabelLink({ href, children }: { href: string; children: ReactNode }): ReactElement {
  return (
    <Link href={href} prefetch={false} className="relative z-1 -outline-offset-1 hover:text-accent hover:underline">
      <CutAtEnd>{children}</CutAtEnd>
    </Link>
  );
}
