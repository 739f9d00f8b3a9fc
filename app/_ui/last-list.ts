// The list that this tab showed last, so that the way back from a run keeps its search and filters.
import { useEffect, useSyncExternalStore } from "react";
import { withQuery } from "./paths";

const KEY = "runglass.list";

/** A browser may forbid storage. The way back is then to the project's whole list. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | null {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

export function useRememberList(path: string): void {
  useEffect(() => void withStorage((storage) => storage.setItem(KEY, path)), [path]);
}

export function useListPath(project: string): string {
  const last = useSyncExternalStore(
    () => () => {},
    () => withStorage((storage) => storage.getItem(KEY)),
    () => null,
  );
  const listed = new URLSearchParams(last?.slice("/".length)).get("project") ?? project;
  return last !== null && listed === project ? last : withQuery("/", { project });
}
