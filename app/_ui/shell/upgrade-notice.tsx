"use client";

import { useRouter } from "next/navigation";
import { useEffect, type ReactElement } from "react";
import { Notice } from "../notice";

const REFRESH_MS = 15_000;

/** Shown while an upgrade fills the index again. It refreshes the page, and so goes by itself. */
export function UpgradeNotice(): ReactElement {
  const router = useRouter();
  useEffect(() => {
    const timer = setInterval(() => router.refresh(), REFRESH_MS);
    return () => clearInterval(timer);
  }, [router]);
  return (
    <aside aria-label="Upgrade" className="mx-2 mb-2">
      <Notice tone="accent">
        Runglass was upgraded, and is indexing its runs again, newest first. Until it has finished, searches, filters
        and totals leave out older runs.
      </Notice>
    </aside>
  );
}
