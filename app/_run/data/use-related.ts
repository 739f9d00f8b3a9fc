import { api } from "@/app/_ui/api";
import { useLoaded } from "@/app/_ui/use-loaded";
import type { RunView } from "@/lib/reader/run-view";
import { sourceUrl, type RunSource } from "./source";

export interface Related {
  thread: RunView[];
  thread_before: number;
  thread_after: number;
  parent: RunView | null;
  children: RunView[];
}

const UNRELATED: Related = { thread: [], thread_before: 0, thread_after: 0, parent: null, children: [] };

/** A share link reaches no other run. */
export function useRelated(source: RunSource, run: RunView): Related {
  const key = source.share === undefined ? `${run.status} ${run.evidence}` : null;
  return (
    useLoaded(key, (signal) => api<Related>("GET", sourceUrl(source, "/related"), undefined, signal)).value ?? UNRELATED
  );
}
