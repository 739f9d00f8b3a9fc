import { useState } from "react";
import { api } from "@/app/_ui/api";
import { runKey, withQuery } from "@/app/_ui/paths";
import { useLoaded } from "@/app/_ui/use-loaded";
import type { ListedRun, RunPage } from "@/lib/reader/run-view";
import type { ListAddress } from "./address";

// So that their ids fit in an address.
const MAX_FOLLOWED = 60;

export interface HeldRuns {
  runs: ListedRun[];
  /** How many new runs wait for the pointer to leave. */
  waiting: number;
  hold: (isHeld: boolean) => void;
}

/** While the pointer is on the rows they change in place, also those that have left the page, and new ones wait. */
export function useHeldRuns(
  url: string,
  { project, level }: ListAddress,
  { page, reads }: { page: RunPage; reads: number },
): HeldRuns {
  const [hold, setHold] = useState<{ url: string; runs: ListedRun[] } | null>(null);
  const held = hold?.url === url ? hold : null;
  const latest = new Map(page.runs.map((run) => [runKey(run), run]));

  const left = (held?.runs ?? []).filter((run) => !latest.has(runKey(run))).slice(0, MAX_FOLLOWED);
  const ids = left.map(({ id }) => id).join();
  const followed = useLoaded(ids === "" ? null : `${reads} ${ids}`, async (signal) => {
    const path = withQuery("/api/runs", { project, level, ids, include: "other", limit: 200 });
    const found = new Map((await api<RunPage>("GET", path, undefined, signal)).runs.map((run) => [runKey(run), run]));
    // One that is not found has been deleted.
    return { held, runs: new Map(left.map((run) => [runKey(run), found.get(runKey(run)) ?? null])) };
  }).value;

  const current = (run: ListedRun): ListedRun[] => {
    const now = latest.get(runKey(run)) ?? (followed?.held === held ? followed.runs.get(runKey(run)) : undefined);
    return now === null ? [] : [{ ...run, ...now }];
  };
  const runs = held?.runs.flatMap(current) ?? page.runs;
  const listed = new Set(runs.map(runKey));
  return {
    runs,
    waiting: page.runs.filter((run) => !listed.has(runKey(run))).length,
    hold: (isHeld) => setHold(isHeld ? (held ?? { url, runs: page.runs }) : null),
  };
}
