import clsx from "clsx";
import Image from "next/image";
import type { ReactElement } from "react";

/** `compact` drops the name on a phone. */
export function Logo({ compact }: { compact?: boolean }): ReactElement {
  return (
    <span className="inline-flex shrink-0 items-center gap-2 align-middle text-base font-semibold tracking-tight">
      <Image src="/icon.svg" alt="" width={22} height={22} loading="eager" />
      <span className={clsx(compact && "max-sm:sr-only")}>Runglass</span>
    </span>
  );
}
