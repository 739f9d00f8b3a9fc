"use client";

import { useEffect } from "react";

function ignoreHeldEnter(event: KeyboardEvent): void {
  if (event.key === "Enter" && event.repeat && !(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
}

/**
 * A held Enter presses a button or sends a form once. The focus stays through the action, so a repeat would land on
 * what comes next: Reopen after Resolve, or the confirmation of a warning.
 */
export function EnterOnce(): null {
  useEffect(() => {
    window.addEventListener("keydown", ignoreHeldEnter, true);
    return () => window.removeEventListener("keydown", ignoreHeldEnter, true);
  }, []);
  return null;
}
