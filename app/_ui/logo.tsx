import clsx from "clsx";
import type { ReactElement } from "react";

/** `compact` drops the name on a phone. */
export function Logo({ compact }: { compact?: boolean }): ReactElement {
  return (
    <span className="inline-flex shrink-0 items-center gap-2 align-middle text-base font-semibold tracking-tight">
      {/* eslint-disable-next-line @next/next/no-img-element -- Next's component adds a script to every page */}
      <img src="/icon.svg" alt="" width={22} height={22} />
      <span className={clsx(compact && "max-sm:sr-only")}>Runglass</span>
    </span>
  );
}
