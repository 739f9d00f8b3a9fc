// The list that this tab showed last, so that the way back from a run keeps its search and filters.
import { useEffect } from "react";
import { withQuery } from "./paths";
import { keepInTab, useKeptInTab } from "./tab-storage";

export function useRememberList(path: string): void {
  useEffect(() => keepInTab("list", path), [path]);
}

export function useListPath(project: string): string {
  const last = useKeptInTab("list");
  const listed = new URLSearchParams(last?.slice("/".length)).get("project") ?? project;
  return last !== null && listed === project ? last : withQuery("/", { project });
}
