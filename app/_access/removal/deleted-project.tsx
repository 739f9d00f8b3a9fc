"use client";

import { usePathname } from "next/navigation";
import { createContext, use, useState, type ReactElement, type ReactNode } from "react";

export const STORAGE_PATH = "/admin/storage";

type DeletedProject = [notice: ReactElement | null, setNotice: (notice: ReactElement | null) => void];

const Context = createContext<DeletedProject>([null, () => {}]);

/**
 * Holds the notice of a project's deletion for the Storage page. It stands outside `AccessGuard`, which mounts a page
 * afresh when the admin's own grant goes with the project.
 */
export function DeletedProjectHolder({ children }: { children: ReactNode }): ReactElement {
  const [notice, setNotice] = useState<ReactElement | null>(null);
  const path = usePathname();
  const [lastPath, setLastPath] = useState(path);
  if (path !== lastPath) {
    setLastPath(path);
    if (path !== STORAGE_PATH) setNotice(null);
  }
  return <Context value={[notice, setNotice]}>{children}</Context>;
}

export function useDeletedProject(): DeletedProject {
  return use(Context);
}
