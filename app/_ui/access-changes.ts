import { createContext, useContext, useEffect, useState } from "react";

/** The rest between two checks of an open page's access. */
export const ACCESS_CHECK_MS = 600;

export interface AccessChanges {
  /** How often the viewer's access has changed, or runs of theirs were deleted, since the page was loaded. */
  count: number;
  /** The latest change that took something away, and the page that was open then. */
  loss: { of: "access" | "runs"; path: string } | null;
}

export const AccessChangesContext = createContext<AccessChanges>({ count: 0, loss: null });

/** Whatever keeps run data in the browser reads it again when `count` changes. `useLoaded` does so by itself. */
export function useAccessChanges(): AccessChanges {
  return useContext(AccessChangesContext);
}

/** False until the page has had time to notice a change of access, which it explains better than a refused request does. */
export function useIsAccessChecked(): boolean {
  const [isChecked, setChecked] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setChecked(true), 2 * ACCESS_CHECK_MS);
    return () => clearTimeout(timer);
  }, []);
  return isChecked;
}
