// The runs under review are fixed at the start, since scoring one may take it out of the list that they came from.
import { useMemo } from "react";
import type { RunName } from "@/lib/evidence/run-id";
import type { RunPage } from "@/lib/reader/run-view";
import { api } from "./api";
import { runPath, withQuery } from "./paths";
import { keepInTab, useKeptInTab } from "./tab-storage";

const MOST_RUNS = 1000;

export interface ReviewQueue {
  runs: RunName[];
  hasMore: boolean;
  /** The list's address. */
  list: string;
}

export function reviewPath(run: RunName): string {
  return runPath(run, { review: 1, note: "all" });
}

export async function beginReview(address: Parameters<typeof withQuery>[1]): Promise<ReviewQueue> {
  const runs: RunName[] = [];
  let cursor = address.cursor;
  do {
    const page: RunPage = await api("GET", withQuery("/api/runs", { ...address, limit: 200, cursor }));
    runs.push(...page.runs.map(({ project, id }) => ({ project, id })));
    cursor = page.next_cursor;
  } while (cursor !== null && runs.length < MOST_RUNS);
  const queue = { runs, hasMore: cursor !== null, list: withQuery("/", address) };
  keepInTab("review", JSON.stringify(queue));
  return queue;
}

export function useReviewQueue(): ReviewQueue | null {
  const kept = useKeptInTab("review");
  return useMemo(() => JSON.parse(kept ?? "null") as ReviewQueue | null, [kept]);
}
