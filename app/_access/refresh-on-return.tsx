"use client";

import { useRouter } from "next/navigation";
import { useEffect } from "react";
import { api } from "../_ui/api";

/** Reads a page of settings again when its reader comes back from another tab or a terminal, where they may have changed. */
export function RefreshOnReturn(): null {
  const router = useRouter();
  useEffect(() => {
    const left = new AbortController();
    // A refresh that fails reloads the page, and what was typed is lost. So it first asks whether the server is there.
    const refresh = (): void => void api("GET", "/api/access", undefined, left.signal).then(router.refresh, () => {});
    window.addEventListener("focus", refresh, { signal: left.signal });
    return () => left.abort();
  }, [router]);
  return null;
}
