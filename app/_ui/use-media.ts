import { useSyncExternalStore } from "react";

const NARROW = "(width < 48rem)";

function onWidthChange(notify: () => void): () => void {
  const query = matchMedia(NARROW);
  query.addEventListener("change", notify);
  return () => query.removeEventListener("change", notify);
}

export function useIsPhone(): boolean {
  return useSyncExternalStore(
    onWidthChange,
    () => matchMedia(NARROW).matches,
    () => false,
  );
}

function onVisibilityChange(notify: () => void): () => void {
  document.addEventListener("visibilitychange", notify);
  return () => document.removeEventListener("visibilitychange", notify);
}

/** A browser allows six connections to a host over HTTP/1.1, so a hidden tab must let go of its streams. */
export function useIsVisible(): boolean {
  return useSyncExternalStore(
    onVisibilityChange,
    () => document.visibilityState === "visible",
    () => true,
  );
}
